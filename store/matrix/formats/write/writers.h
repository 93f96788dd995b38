/* The writers behind the table in write.c. */
#ifndef SPMV_STORE_MATRIX_FORMATS_WRITE_WRITERS_H
#define SPMV_STORE_MATRIX_FORMATS_WRITE_WRITERS_H

#include "kernels/base/csr.h"

#include <stdio.h>

struct writing {
    const struct csr *a; /* with sorted rows and no duplicates */
    const char *comment; /* one line, perhaps empty */
    bool general;
    int threads;
};

/* A writer that refuses a matrix does so before it prints anything. */
typedef bool matrix_printer(FILE *stream, const struct writing *writing, struct error *error);

matrix_printer market_print, boeing_print, npz_print, petsc_print, metis_print;

#endif
