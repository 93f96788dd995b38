/* Matrices that are built to have one bottleneck each. */
#ifndef SPMV_TESTS_EXPLAIN_BUILT_H
#define SPMV_TESTS_EXPLAIN_BUILT_H

#include "kernels/base/arena.h"
#include "profiler/core/cost/request.h"

enum build {
    BUILD_BAND,      /* 16 neighbouring entries a row: as regular as can be */
    BUILD_STRIDED,   /* each entry reads the next cache line of x, so little work moves many bytes */
    BUILD_SCATTERED, /* 4 entries a row, in random columns */
    BUILD_LONG_ROW,  /* a diagonal, and a first row with 15 times as many entries */
    BUILD_LOPSIDED,  /* scattered in the first half of the rows, and a band in the second */
};

struct built {
    struct csr a;
    struct request request; /* for this host */
    struct arena memory;
};

/* Release built->memory even after a failure. */
bool built_create(struct built *built, enum build build, int64_t rows, enum value_type type, int threads,
                  struct error *error);

#endif
