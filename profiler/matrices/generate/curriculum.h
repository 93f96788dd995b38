/* An endless, seeded sequence of matrices of every kind that users bring, for training. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_CURRICULUM_H
#define SPMV_PROFILER_MATRICES_GENERATE_CURRICULUM_H

#include "kernels/base/csr.h"

struct lesson {
    const char *family; /* static; lessons that are alike share it */
    char name[128];     /* says how it was made */
    struct csr a;       /* base 0, 32-bit indices, sorted rows, doubles */
};

/* The family follows from `index`, and its settings from that and `seed`. The matrix has about `nnz` entries.
 */
bool lesson_generate(struct lesson *lesson, uint64_t seed, int64_t index, int64_t nnz, struct error *error);

void lesson_free(struct lesson *lesson);

#endif
