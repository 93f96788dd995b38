/* Finds the full, aligned square blocks in a group of sorted rows. */
#ifndef SPMV_KERNELS_FAMILIES_BLOCK_FIND_H
#define SPMV_KERNELS_FAMILIES_BLOCK_FIND_H

#include "kernels/run/task.h"

struct block_walk {
    const struct csr *a;
    int size;
    int64_t next; /* in the first row */
    int64_t ends[LANES];

    /* The block that was last found. */
    int64_t col;
    int64_t entries[LANES]; /* the first of each of its rows */
};

/* `row` is a multiple of `size`. */
struct block_walk block_walk_start(const struct csr *a, int64_t row, int size);

/* Returns false at the end. */
bool block_walk_next(struct block_walk *walk);

#endif
