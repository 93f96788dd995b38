/* For csr_template.c: the sum of a range of entries of one row, by each method. */
#ifndef SPMV_KERNELS_FAMILIES_CSR_ROW_SUM_H
#define SPMV_KERNELS_FAMILIES_CSR_ROW_SUM_H

#include "kernels/families/csr/csr_format.h"
#include "kernels/simd/output.h"
#include "kernels/simd/wide.h"

/* The constants that a loop is compiled for. */
struct shape {
    enum method method;
    int index_bytes; /* 4 or 8 for col_idx; 1 or 2 for deltas */
    bool ones;       /* there are no values */
    bool gather;
    bool prefetch;
};

struct entries {
    const scalar *x;     /* less the base, unless the indices are deltas */
    const char *indices; /* or deltas */
    struct values values;
    int64_t nnz;
};

INLINE struct entries entries_of(const struct csr_format *format, const struct product *product)
{
    const struct csr *a = &format->a;
    const scalar *x = (const scalar *)product->x - a->base;
    /* Or the compiler subtracts the base from every index instead. */
    __asm__("" : "+r"(x));
    return (struct entries){x, a->col_idx, {.slots = (void *)a->values}, a->nnz};
}

INLINE enum stream stream_of(struct shape shape)
{
    return shape.ones ? STREAM_NONE : STREAM_FULL;
}

/* Where a walk along a row stands. With deltas, `col` is the column of the entry before. */
struct position {
    int64_t entry, end, col;
    int64_t entry_ahead, col_ahead;
};

/* Asks for the entry of x that is needed some entries from now. Deltas can only look ahead within the row. */
INLINE void prefetch_x(struct shape shape, struct entries entries, struct position *at)
{
    enum { AHEAD = 16 };
    if (shape.index_bytes >= 4) {
        __builtin_prefetch(entries.x + index_load(entries.indices, min64(at->entry + AHEAD, entries.nnz - 1),
                                                  shape.index_bytes));
        return;
    }
    for (int64_t limit = min64(at->entry + AHEAD, at->end); at->entry_ahead < limit; at->entry_ahead++) {
        at->col_ahead += index_load(entries.indices, at->entry_ahead, shape.index_bytes);
        __builtin_prefetch(entries.x + at->col_ahead);
    }
}

INLINE int64_t next_col(struct shape shape, struct entries entries, struct position *at)
{
    if (shape.prefetch)
        prefetch_x(shape, entries, at);
    int64_t index = index_load(entries.indices, at->entry++, shape.index_bytes);
    at->col = shape.index_bytes >= 4 ? index : at->col + index;
    return at->col;
}

INLINE scalar next_term(struct shape shape, struct entries entries, struct position *at)
{
    int64_t entry = at->entry;
    return decode_scalar_times(stream_of(shape), entries.values, entry,
                               entries.x[next_col(shape, entries, at)]);
}

/* The next VEC_WIDTH terms. */
INLINE vec next_terms(struct shape shape, struct entries entries, struct position *at)
{
    int64_t entry = at->entry;
    vec x;
    if (shape.gather) {
        x = vec_gather(entries.x, entries.indices + entry * shape.index_bytes, shape.index_bytes);
        at->entry += VEC_WIDTH;
    } else {
        int64_t cols[VEC_WIDTH];
        FOR_EACH_LANE (lane, VEC_WIDTH)
            cols[lane] = next_col(shape, entries, at);
        x = vec_pick(entries.x, cols, 8);
    }
    return decode_times(stream_of(shape), entries.values, entry, x);
}

INLINE vec terms_at(struct shape shape, struct entries entries, int64_t entry)
{
    return decode_times(stream_of(shape), entries.values, entry,
                        vec_pick(entries.x, entries.indices + entry * shape.index_bytes, shape.index_bytes));
}

/* Whether row_lanes serves the entries up to `end`. */
INLINE bool goes_by_vecs(struct shape shape, struct entries entries, int64_t end)
{
    return shape.method == METHOD_VECTOR && VEC_WIDTH >= 4 && shape.index_bytes >= 4 && !shape.gather &&
           !shape.prefetch && !SELDOM(end + VEC_WIDTH > entries.nnz);
}

/* A vec whose lanes add up to the row's sum. The last vec runs on into the next row, and is then cut short.
 * That saves the loop over the odd entries, whose exit is hard to foresee. */
INLINE vec row_lanes(struct shape shape, struct entries entries, int64_t entry, int64_t end)
{
    vec sum = vec_zero();
    if (end - entry > 2L * VEC_WIDTH) {
        vec other = vec_zero();
        for (; end - entry > 2L * VEC_WIDTH; entry += 2L * VEC_WIDTH) {
            sum += terms_at(shape, entries, entry);
            other += terms_at(shape, entries, entry + VEC_WIDTH);
        }
        sum += other;
    }
    if (end - entry > VEC_WIDTH) {
        sum += terms_at(shape, entries, entry);
        entry += VEC_WIDTH;
    }
    return sum + vec_keep(terms_at(shape, entries, entry), (1U << (end - entry)) - 1);
}

/* Lane i is the sum of the lanes of rows[i], which it spoils. */
INLINE vec sum_each(vec rows[VEC_WIDTH])
{
    FOR_EACH_LANE (level, __builtin_ctz(VEC_WIDTH)) {
        const int pairs = VEC_WIDTH >> (level + 1);
        FOR_EACH_LANE (pair, pairs)
            rows[pair] = vec_fold(rows[2 * pair], rows[2 * pair + 1]);
    }
    return rows[0];
}

INLINE scalar row_sum(struct shape shape, struct entries entries, int64_t first, int64_t end,
                      int64_t first_col)
{
    enum { UNROLL = 4 };
    if (goes_by_vecs(shape, entries, end))
        return vec_lane(sum_each((vec[VEC_WIDTH]){row_lanes(shape, entries, first, end)}), 0);
    struct position at = {first, end, first_col, first, first_col};
    scalar sum = 0;
    if (shape.method == METHOD_UNROLLED) {
        scalar sums[UNROLL] = {0};
        while (at.entry + UNROLL <= end)
            FOR_EACH_LANE (lane, UNROLL)
                sums[lane] += next_term(shape, entries, &at);
        sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    if (shape.method == METHOD_VECTOR && first + LANES <= end) {
        vec sums[VECS];
        FOR_EACH_VEC (v, LANES)
            sums[v] = next_terms(shape, entries, &at);
        while (at.entry + LANES <= end)
            FOR_EACH_VEC (v, LANES)
                sums[v] += next_terms(shape, entries, &at);
        sum = lanes_sum(sums, LANES);
    }
    while (at.entry < end)
        sum += next_term(shape, entries, &at);
    return sum;
}

#endif
