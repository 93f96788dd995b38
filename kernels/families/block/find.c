#include "kernels/families/block/find.h"

struct block_walk block_walk_start(const struct csr *a, int64_t row, int size)
{
    struct block_walk walk = {.a = a, .size = size, .col = -1};
    for (int lane = 0; lane < size && row + size <= a->rows; lane++) {
        walk.entries[lane] = csr_start(a, row + lane);
        walk.ends[lane] = csr_start(a, row + lane + 1);
    }
    walk.next = walk.entries[0];
    return walk;
}

/* Moves the lane on to the block's column. Returns whether it has every entry of the block's width. */
static bool lane_is_full(struct block_walk *walk, int lane)
{
    const struct csr *a = walk->a;
    int64_t entry = walk->entries[lane];
    while (entry < walk->ends[lane] && csr_col(a, entry) < walk->col)
        entry++;
    walk->entries[lane] = entry;
    bool full = entry + walk->size <= walk->ends[lane];
    for (int offset = 0; offset < walk->size && full; offset++)
        full = csr_col(a, entry + offset) == walk->col + offset;
    return full;
}

bool block_walk_next(struct block_walk *walk)
{
    while (walk->next < walk->ends[0]) {
        int64_t col = csr_col(walk->a, walk->next++);
        if ((uint32_t)col % (uint32_t)walk->size != 0 || col == walk->col)
            continue;
        walk->col = col;
        int lane = 0;
        while (lane < walk->size && lane_is_full(walk, lane))
            lane++;
        if (lane == walk->size) {
            walk->next += walk->size - 1;
            return true;
        }
    }
    return false;
}
