/* Seeded matrices and tensors, the same for any number of threads. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_GENERATE_H
#define SPMV_PROFILER_MATRICES_GENERATE_GENERATE_H

#include "kernels/base/csr.h"
#include "profiler/matrices/generate/recipe.h"

/* `a` gets base 0, 32-bit indices, sorted rows and doubles. It is empty after a failure. */
bool generate_matrix(struct csr *a, const struct recipe *recipe, struct error *error);

void generated_free(struct csr *a);

/* Of three modes, in compressed fibres. */
struct tensor {
    struct pattern fibres;  /* a row for each slice, and an entry for each fibre that is not empty */
    struct pattern entries; /* a row for each of those fibres */
    double *values;
};

/* For a recipe of the kind "tensor", which is SparCity's generator from features. The tensor is empty after a
 * failure. */
bool generate_tensor(struct tensor *tensor, const struct recipe *recipe, struct error *error);

void tensor_free(struct tensor *tensor);

#endif
