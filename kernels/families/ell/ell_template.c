/* The layout is in ell.h. Triplets are added to their row's sum before it goes to y, so each row is summed in
 * entry order, and nothing is fused. */
#include "kernels/families/ell/ell.h"
#include "kernels/simd/output.h"

void TEMPLATE(ell_task)(const void *format, int64_t task, const struct product *product)
{
    const struct ell ell = *(const struct ell *)format;
    const struct output out = output_of(product);
    const scalar *x = product->x;
    const scalar *values = ell.values.slots;
    int64_t triplet = ell.coo_starts[task];
    int64_t end_triplet = ell.coo_starts[task + 1];
    int64_t end = ell.parts[task + 1];
    for (int64_t row = ell.parts[task]; row < end; row += LANES) {
        vec sums[VECS];
        FOR_EACH_VEC (v, LANES)
            sums[v] = vec_zero();
        for (int64_t k = 0; k < ell.width; k++) {
            unsigned mask = ell.masks[row / LANES * ell.width + k];
            FOR_EACH_VEC (v, LANES) {
                int64_t slot = k * ell.stride + row + v * VEC_WIDTH;
                vec entries = vec_keep(vec_pick(x, ell.cols + slot, 4), mask >> v * VEC_WIDTH);
                sums[v] += vec_multiply(vec_load(values + slot), entries);
            }
        }
        if (triplet == end_triplet || ell.coo_rows[triplet] >= row + LANES) {
            put_lanes(out, NULL, row, end - row, sums, LANES);
            continue;
        }
        scalar spilled[LANES];
        FOR_EACH_VEC (v, LANES)
            vec_store(spilled + v * VEC_WIDTH, sums[v]);
        for (int64_t lane = 0; lane < min64(LANES, end - row); lane++) {
            scalar sum = spilled[lane];
            for (; triplet < end_triplet && ell.coo_rows[triplet] == row + lane; triplet++) {
                int64_t slot = ell.width * ell.stride + triplet;
                sum += scalar_multiply(values[slot], x[ell.cols[slot]]);
            }
            put_row(out, row + lane, sum);
        }
    }
}
