/* A rank's part of the CPUs that it may run on. */
#ifndef SPMV_CLIENT_PETSC_CPUS_H
#define SPMV_CLIENT_PETSC_CPUS_H

#include "profiler/core/host/share.h"

#include <petscsys.h>

/* Collective. */
PetscErrorCode cpus_divide(MPI_Comm comm, struct cpu_division *division);

#endif
