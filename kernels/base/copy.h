/* Rearranged copies of a matrix, from which formats are then built. Duplicates are never added together,
 * since that would round them and could turn an Inf into a NaN. */
#ifndef SPMV_KERNELS_BASE_COPY_H
#define SPMV_KERNELS_BASE_COPY_H

#include "kernels/base/arena.h"
#include "kernels/base/csr.h"

struct rearrangement {
    const int32_t *row_order; /* row i of the copy is row row_order[i]; NULL keeps the order */
    const int32_t *new_col;   /* column j becomes column new_col[j]; NULL keeps the numbers */
    bool sort;                /* sort each row by its new columns */
    bool trace;               /* fill the copy's origins */
};

/* The sides and rows of `a` are at most INT32_MAX long. Fails only for lack of memory. */
bool csr_copy(const struct csr *a, const struct rearrangement *how, int threads, struct arena *arena,
              struct csr *copy);

#endif
