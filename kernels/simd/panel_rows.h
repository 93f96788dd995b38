/* For templates: rows of a panel of up to LANES vectors, with a vector in each lane. `whole` says, as a
 * constant, that there are LANES of them. */
#ifndef SPMV_KERNELS_SIMD_PANEL_ROWS_H
#define SPMV_KERNELS_SIMD_PANEL_ROWS_H

#include "kernels/simd/output.h"

INLINE vec load_panel_vec(bool whole, const scalar *row, int64_t vectors, int64_t v)
{
    return whole ? vec_load(row + v * VEC_WIDTH)
                 : vec_load_masked(row + v * VEC_WIDTH, ((1U << vectors) - 1) >> v * VEC_WIDTH);
}

INLINE void put_panel_row(bool whole, struct output out, const struct product *product, int64_t row,
                          const vec sums[VECS])
{
    int64_t place = row * product->y_row_stride;
    if (whole && product->y_vector_stride == 1) {
        put_lanes(out, NULL, place, LANES, sums, LANES);
        return;
    }
    FOR_EACH_LANE (lane, LANES)
        if (whole || lane < product->vectors)
            put_row(out, place + lane * product->y_vector_stride,
                    vec_lane(sums[lane / VEC_WIDTH], lane % VEC_WIDTH));
}

#endif
