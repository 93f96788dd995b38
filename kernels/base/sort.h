/* Stable sorting by 32-bit keys, in linear time and without allocating. */
#ifndef SPMV_KERNELS_BASE_SORT_H
#define SPMV_KERNELS_BASE_SORT_H

#include <stdint.h>

struct keyed {
    uint32_t key;
    uint32_t item;
};

/* Ascending. `spare` has room for `count` pairs too. */
void sort_keyed(struct keyed *pairs, struct keyed *spare, int64_t count);

enum { RANK_COUNT_MAX = 128, RANK_SLACK = 8 };

/* Where a stable sort would put each of up to RANK_COUNT_MAX keys. Both arrays have RANK_SLACK items more.
 * Compares every pair, several at a time, which for so few is quicker than mispredicting a branch for each.
 */
void rank_keys(const int32_t *keys, int count, int32_t *ranks);

#endif
