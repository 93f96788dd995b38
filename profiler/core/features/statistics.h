/* The passes that fill struct statistics. They fail only for lack of memory, and no result depends on the
 * number of threads. */
#ifndef SPMV_PROFILER_CORE_FEATURES_STATISTICS_H
#define SPMV_PROFILER_CORE_FEATURES_STATISTICS_H

#include "kernels/base/numbers.h"
#include "profiler/core/features/features.h"

struct inquiry {
    const struct csr *a;
    int team;
    int stride; /* a sampled pass takes one part of the matrix in this many */
    bool exact; /* even where that takes one thread through every entry in turn */
    struct statistics *found;
    struct arena scratch;
};

/* Lengths of rows, and where in each the entries lie. */
bool inquire_of_rows(struct inquiry *inquiry);

/* Columns and column blocks. */
bool inquire_of_columns(struct inquiry *inquiry);

bool inquire_of_diagonals(struct inquiry *inquiry);

/* Row blocks, tiles, and the rows and columns that each tile uses. */
bool inquire_of_tiles(struct inquiry *inquiry);

/* SparCity's two rates. */
bool inquire_of_reuse(struct inquiry *inquiry);

/* How many of a team may each have `words` of scratch, so that together they stay well below the matrix. */
static inline int workers_with_scratch(const struct inquiry *inquiry, int64_t words)
{
    return (int)min64(inquiry->team, 1 + (inquiry->a->nnz + inquiry->a->cols) / max64(words, 1));
}

/* A side of the matrix cut into blocks: index i lies in block floor(i * count / length). */
struct blocks {
    int64_t length, count;
    uint64_t scale; /* count / length, with 63 bits after the point */
};

static inline struct blocks blocks_of(int64_t length)
{
    int64_t count = min64(length, TILES_PER_SIDE);
    return (struct blocks){length, count,
                           length ? (uint64_t)((((unsigned __int128)count << 63) + length - 1) / length) : 0};
}

static inline int64_t block_at(struct blocks blocks, int64_t index)
{
    return min64(blocks.count - 1, (int64_t)((unsigned __int128)(uint64_t)(2 * index) * blocks.scale >> 64));
}

static inline int64_t block_start(struct blocks blocks, int64_t block)
{
    return blocks.length / blocks.count * block +
           divide_up(blocks.length % blocks.count * block, blocks.count);
}

/* A ratio that is 0 for an empty matrix. */
static inline double per(double amount, int64_t count)
{
    return count > 0 ? amount / (double)count : 0;
}

#endif
