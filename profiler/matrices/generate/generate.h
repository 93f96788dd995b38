/* Seeded matrices, the same for any number of threads. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_GENERATE_H
#define SPMV_PROFILER_MATRICES_GENERATE_GENERATE_H

#include "kernels/base/csr.h"
#include "profiler/matrices/generate/recipe.h"

/* `a` gets base 0, 32-bit indices, sorted rows and doubles. It is empty after a failure. */
bool generate_matrix(struct csr *a, const struct recipe *recipe, struct error *error);

void generated_free(struct csr *a);

#endif
