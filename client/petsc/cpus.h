/* How many threads a rank may run without taking another rank's CPUs. */
#ifndef SPMV_CLIENT_PETSC_CPUS_H
#define SPMV_CLIENT_PETSC_CPUS_H

#include <petscsys.h>

/* Collective. Gives 0, which leaves the choice to libspmvclient, if it too finds that no CPU is shared. */
PetscErrorCode cpus_fair_threads(MPI_Comm comm, PetscInt *threads);

#endif
