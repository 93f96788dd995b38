/* A matrix's pattern at low resolution: the number of entries in each square of a grid. */
#ifndef SPMV_PROFILER_MATRICES_IMAGE_DENSITY_H
#define SPMV_PROFILER_MATRICES_IMAGE_DENSITY_H

#include "kernels/base/csr.h"

struct density {
    int width, height; /* in cells; at least 1 */
    /* A cell covers this many rows and as many columns, or what is left of them at the edges. Being whole, it
     * lays no pattern of its own over a regular matrix. */
    int64_t cell_side;
    int64_t most;    /* in any cell */
    int64_t *counts; /* row by row */
};

/* With the smallest cells that need at most `cells` along the longer side; that is at least 1. `order` and
 * `new_col` reorder the matrix as in struct reordering, and each may be NULL. Stored zeros count. Fails only
 * for lack of memory. */
bool density_compute(struct density *density, const struct csr *a, const int32_t *order,
                     const int32_t *new_col, int cells, int threads, struct error *error);

/* Accepts a density that is all zero. */
void density_free(struct density *density);

static inline int64_t density_at(const struct density *density, int x, int y)
{
    return density->counts[(int64_t)y * density->width + x];
}

#endif
