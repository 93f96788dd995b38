/* SparCity's generator of tensors with three modes, from features. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_KINDS_TENSOR_H
#define SPMV_PROFILER_MATRICES_GENERATE_KINDS_TENSOR_H

#include "profiler/matrices/generate/recipe.h"

/* In compressed fibres. */
struct tensor {
    struct pattern fibres;  /* a row for each slice, and an entry for each fibre that is not empty */
    struct pattern entries; /* a row for each of those fibres */
    double *values;
};

/* For a recipe of the kind "tensor". The tensor is empty after a failure. */
bool generate_tensor(struct tensor *tensor, const struct recipe *recipe, struct error *error);

void tensor_free(struct tensor *tensor);

#endif
