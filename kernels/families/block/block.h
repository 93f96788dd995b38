/* block stores each *group* of consecutive rows that share a pattern as one row of tall entries, so an index
 * and an entry of x are loaded once for the whole group.
 *
 * With b1, groups are as high as the matrix allows, up to LANES, and a block is one column wide. With b2 to
 * b8, blocks are square, aligned and full, with one index each; other entries are a sliced remainder. Values
 * are stored column by column without padding: a vector load runs on into the next column, and the surplus
 * lanes are never looked at.
 *
 * Stored as symmetric, a group lists last its blocks below the diagonal and within its thread's rows. They
 * stand for their mirror images too, which are left out. */
#ifndef SPMV_KERNELS_FAMILIES_BLOCK_BLOCK_H
#define SPMV_KERNELS_FAMILIES_BLOCK_BLOCK_H

#include "kernels/catalog/family.h"

enum { BLOCK_SIDE };

/* How far ahead x is prefetched. The array of columns is this much longer than the blocks. */
enum { BLOCKS_AHEAD = 48 };

struct group {
    uint32_t blocks;             /* that are not mirrored */
    uint32_t height_or_mirrored; /* with b1 the height; otherwise the mirrored blocks */
};

struct block_cursor {
    int64_t group, block, slot;
};

struct block_format {
    int size;
    bool symmetric;
    bool prefetch;
    const int64_t *parts;
    struct block_cursor *part_starts;
    struct group *groups;
    uint32_t *cols; /* of each block's first column */
    struct values values;
};

DECLARE_TASK(block_task);

bool block_convert(struct conversion *conversion);

#endif
