/* For templates: turns row sums into y = alpha sum + beta y. Never fused, so that every kernel that has the
 * same sum gives the same bits; and with beta = 0, y is not read. */
#ifndef SPMV_KERNELS_SIMD_OUTPUT_H
#define SPMV_KERNELS_SIMD_OUTPUT_H

#include "kernels/parts/coding/decode.h"

struct output {
    scalar *y;
    scalar alpha;
    scalar beta;
};

INLINE struct output output_of(const struct product *product)
{
    return (struct output){product->y, (scalar)product->alpha, (scalar)product->beta};
}

INLINE void put_row(struct output out, int64_t row, scalar sum)
{
    sum = scalar_scale(out.alpha, sum);
    out.y[row] = out.beta == 0 ? sum : sum + scalar_scale(out.beta, out.y[row]);
}

/* VEC_WIDTH rows from `row` on. */
INLINE void put_vec(struct output out, int64_t row, vec sums)
{
    sums = vec_scale(out.alpha, sums);
    if (out.beta != 0)
        sums += vec_scale(out.beta, vec_load(out.y + row));
    vec_store(out.y + row, sums);
}

/* The VEC_WIDTH rows that `rows` lists. */
INLINE void put_vec_scattered(struct output out, const uint32_t *rows, vec sums)
{
    sums = vec_scale(out.alpha, sums);
    if (out.beta != 0)
        sums += vec_scale(out.beta, vec_pick(out.y, rows, 4));
    FOR_EACH_LANE (lane, VEC_WIDTH)
        out.y[rows[lane]] = vec_lane(sums, lane);
}

/* Puts the first `count` of `lanes` sums, or all if there are no more: in the rows that `rows` lists, or
 * without it in those from `first_row` on. */
INLINE void put_lanes(struct output out, const uint32_t *rows, int64_t first_row, int64_t count,
                      const vec sums[], int lanes)
{
    if (SELDOM(count < lanes)) {
        scalar spilled[LANES];
        FOR_EACH_VEC (v, lanes)
            vec_store(spilled + v * VEC_WIDTH, sums[v]);
        for (int64_t lane = 0; lane < count; lane++)
            put_row(out, rows ? rows[lane] : first_row + lane, spilled[lane]);
    } else if (rows) {
        FOR_EACH_VEC (v, lanes)
            put_vec_scattered(out, rows + v * VEC_WIDTH, sums[v]);
    } else {
        FOR_EACH_VEC (v, lanes)
            put_vec(out, first_row + v * VEC_WIDTH, sums[v]);
    }
}

/* The first `count` of LANES sums, where that is usually not all. */
INLINE void put_first_lanes(struct output out, int64_t first_row, int64_t count, const vec sums[VECS])
{
    FOR_EACH_VEC (v, LANES) {
        int64_t row = first_row + v * VEC_WIDTH;
        unsigned lanes = ((1U << count) - 1) >> v * VEC_WIDTH & ALL_VEC_LANES;
        if (lanes == 0)
            break;
        vec y = vec_scale(out.alpha, sums[v]);
        if (out.beta != 0)
            y += vec_scale(out.beta, vec_load_masked(out.y + row, lanes));
        vec_store_masked(out.y + row, y, lanes);
    }
}

#endif
