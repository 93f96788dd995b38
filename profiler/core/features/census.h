/* Summarises how entries are shared among buckets, without a list of the buckets: small sizes are counted,
 * and only the few large ones are listed and sorted. */
#ifndef SPMV_PROFILER_CORE_FEATURES_CENSUS_H
#define SPMV_PROFILER_CORE_FEATURES_CENSUS_H

#include "kernels/base/arena.h"
#include "kernels/base/numbers.h"
#include "kernels/base/sort.h"
#include "kernels/catalog/traits.h"

enum { SMALL_SIZES = 256 };

struct census {
    int64_t buckets, entries;
    _Atomic int64_t small[SMALL_SIZES]; /* buckets of each size */
    struct keyed *large;                /* a size, and how many buckets have it */
    _Atomic int64_t large_count;
};

/* One thread's part of a census. It starts as {.census = ...}. */
struct census_sheet {
    struct census *census;
    int64_t small[SMALL_SIZES];
};

/* Fails only for lack of memory. */
bool census_open(struct census *census, int64_t buckets, int64_t entries, struct arena *scratch);

/* A bucket that stands for `weight` of them. Empty ones need not be added. */
static inline void census_add(struct census_sheet *sheet, int64_t size, int weight)
{
    struct census *census = sheet->census;
    if (size < SMALL_SIZES)
        sheet->small[size] += weight;
    else
        census->large[census->large_count++] = (struct keyed){(uint32_t)min64(size, UINT32_MAX), weight};
}

void census_hand_in(const struct census_sheet *sheet);

/* The result does not depend on who added what, or in which order. */
struct distribution census_close(struct census *census);

#endif
