/* Products that a plan was not tuned for. They run from CSR arrays as they are, with no set-up and no
 * workspace. */
#ifndef SPMV_KERNELS_RUN_UNTUNED_UNTUNED_H
#define SPMV_KERNELS_RUN_UNTUNED_UNTUNED_H

#include "kernels/run/task.h"

struct untuned {
    const struct csr *a;
    bool transposed;
    bool conjugated;
    int threads;
    enum isa isa;
};

DECLARE_COMPLEX_TASK(untuned_rows);
DECLARE_COMPLEX_TASK(untuned_columns);

/* Any number of vectors with any strides. Unless it is
 * transposed, the product has the bits of the textbook loop. */
void untuned_multiply(const struct untuned *untuned, const struct product *product);

#endif
