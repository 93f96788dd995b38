/* For passes that visit the rows of a matrix out of order. Ask for a row's start well before its entries,
 * since finding them reads it, and for one row at a time between other work, since a processor drops most of
 * a burst.
 *
 * GCC takes a function that only prefetches for one without effect, and drops the call unless
 * it is inlined first. */
#ifndef SPMV_KERNELS_BASE_PREFETCH_H
#define SPMV_KERNELS_BASE_PREFETCH_H

#include "kernels/base/arena.h"
#include "kernels/base/csr.h"
#include "kernels/base/numbers.h"

#define PREFETCHER static inline __attribute__((always_inline)) void

PREFETCHER prefetch_row_start(const struct csr *a, int64_t row)
{
    __builtin_prefetch((const char *)a->row_ptr + row * (a->wide_ptr ? 8 : 4));
}

/* The row's share of `array`, which has an item for each entry. A long row streams by itself. */
PREFETCHER prefetch_row(const struct csr *a, int64_t row, const void *array, int64_t item_bytes)
{
    enum { BYTES_MAX = 8 * CACHE_LINE_BYTES };
    int64_t first = csr_start(a, row) * item_bytes;
    int64_t end = first + min64(csr_length(a, row) * item_bytes, BYTES_MAX);
    for (int64_t byte = first; byte < end; byte += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)array + byte);
    if (first < end)
        __builtin_prefetch((const char *)array + end - 1);
}

PREFETCHER prefetch_row_columns(const struct csr *a, int64_t row)
{
    prefetch_row(a, row, a->col_idx, a->wide_col ? 8 : 4);
}

#endif
