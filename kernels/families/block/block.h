/* block stores square, aligned and full blocks, with one index each; other entries are a sliced remainder. A
 * *group* is the blocks of the same rows. Values are stored column by column without padding: a vector load
 * runs on into the next column, and the surplus lanes are never looked at.
 *
 * Stored as symmetric, a group lists last, and row by row, blocks below the diagonal that stand for their
 * mirror images too. Those add to the thread's own rows of y. Where the rows before them are few beside the
 * entries, they add to a *spill* of the thread's too, which a second phase adds to y; otherwise blocks that
 * cross between threads are stored twice. */
#ifndef SPMV_KERNELS_FAMILIES_BLOCK_BLOCK_H
#define SPMV_KERNELS_FAMILIES_BLOCK_BLOCK_H

#include "kernels/catalog/family.h"

enum { BLOCK_SIDE };

/* How far ahead x is prefetched. The array of columns is this much longer than the blocks. */
enum { BLOCKS_AHEAD = 48 };

struct group {
    uint32_t blocks; /* that are not mirrored */
    uint32_t mirrored;
};

struct block_part {
    int64_t first_row, first_block;
    int64_t spill_row, spill_start; /* the first row of y that its spill stands for, and where that is */
};

struct block_format {
    int size;
    int64_t tasks;
    bool prefetch;
    struct block_part *parts; /* and then the end */
    struct group *groups;
    uint32_t *cols; /* of each block's first column */
    struct values values;
    void *spills; /* or NULL */
};

DECLARE_TASK(block_task);
DECLARE_TASK(block_add_spills);

bool block_convert(struct conversion *conversion);

/* A spilled row is cleared, added to, and read by another thread. */
static inline bool spilling_pays(double spilled_rows, double nnz)
{
    return 16 * spilled_rows <= nnz;
}

#endif
