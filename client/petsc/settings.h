/* What PETSc's options database says of one matrix. */
#ifndef SPMV_CLIENT_PETSC_SETTINGS_H
#define SPMV_CLIENT_PETSC_SETTINGS_H

#include "client/petsc/spmvpetsc.h"
#include "profiler/core/host/share.h"

struct settings {
    spmv_options options;    /* but for the kernel */
    PetscBool counted;       /* expected_calls was given */
    char kernel[256];        /* to force on the diagonal block, or empty */
    PetscBool3 watch_arrays; /* unknown: only if the program can reach them */
    struct cpu_division division;
    PetscBool view;
    /* For `view`. */
    int64_t products;
    uint64_t viewed_kernels; /* a digest of their names; 0 before the first view */
};

/* Collective. */
PetscErrorCode settings_read(Mat matrix, struct settings *settings);

#endif
