/* The work of the sliced representation. */
#include "kernels/families/sell/sell.h"

#include <math.h>

static double padding(const struct variant *variant, const struct traits *traits)
{
    double unsorted = fmax(1, traits->padding_unsorted);
    double sorted = fmax(1, traits->padding_sorted);
    double excess = variant->own[SELL_SIGMA] == 1 ? unsorted - 1
                                                  : (sorted - 1) * pow(512.0 / variant->own[SELL_SIGMA], 0.3);
    return 1 + excess * variant->own[SELL_HEIGHT] / LANES;
}

double sell_indices_per_slot(const struct variant *variant, const struct traits *traits)
{
    /* A chunk's rows do not all have as many pairs, and agree on their quads less still. */
    return variant->own[SELL_WIDE] ? 1 - 0.45 * traits->pair_share - 0.15 * traits->quad_share : 1;
}

void sell_estimate(const struct variant *variant, const struct traits *traits, double nnz, double rows,
                   struct work *work)
{
    double slots = nnz * padding(variant, traits);
    double chunks = rows / variant->own[SELL_HEIGHT];
    bool listed = variant->own[SELL_SIGMA] > 1 && traits->row_changes > 0;
    double near_share = variant->own[SELL_PANEL] ? 1 : traits->near_share > 0.8 ? traits->near_share : 0;
    double index_bytes = variant->index == INDEX_16 ? 4 - 2 * near_share : 4;
    double indices = slots * sell_indices_per_slot(variant, traits);
    double step_cycles = work_gather_cycles(variant) * (variant->own[SELL_HEIGHT] < LANES ? 1.08 : 1);

    work->matrix_bytes +=
        indices * index_bytes + slots * work_value_bytes(variant, traits) + 4 * rows * listed;
    work->cycles += (indices * step_cycles + slots * work_decode_cycles(variant, traits)) / LANES +
                    5 * chunks + (listed ? 1.2 : 0.6) * rows;
    if (variant->own[SELL_WIDE])
        work->setup_cycles += 2 * nnz + 20 * rows;
    /* Once sorted, the number of steps changes only a few times in a window. */
    double lengths_per_window = fmin(variant->own[SELL_SIGMA] / 16.0, 4 * traits->row_deviation);
    work->uneven_branches +=
        listed ? rows / variant->own[SELL_SIGMA] * lengths_per_window : chunks * traits->row_surprise;
    work->setup_cycles += 4 * slots + (listed ? 45 : 25) * rows;

    /* A window's part of y is written all over, and must stay in the first cache to be read only once. */
    if (listed && variant->own[SELL_SIGMA] * (double)value_bytes(traits->value_type) >= miss_cache_bytes(0))
        work->cycles += 1.5 * rows;

    /* Sorting takes rows away from the neighbours that they share entries of x with. */
    double shuffle =
        listed ? fmin(1, variant->own[SELL_SIGMA] * 16.0 / miss_cache_bytes(0)) * traits->row_changes : 0;
    work->x_misses[0] += 0.05 * shuffle * nnz;
    for (int size = 0; size < MISS_SIZES && variant->own[SELL_SIGMA] == SETTING_ALL; size++)
        work->x_misses[size] += 2 * rows * shuffle * (miss_cache_bytes(size) < work->vector_bytes);
}

void sell_estimate_remainder(const struct variant *variant, const struct traits *traits, double share,
                             struct work *work)
{
    struct variant slices = {.own[SELL_HEIGHT] = LANES,
                             .own[SELL_SIGMA] = 4096,
                             .own[SELL_WIDE] = 1,
                             .index = INDEX_16,
                             .coding = variant->coding,
                             .isa = variant->isa};
    double nnz = share * (double)traits->nnz;
    double rows = (double)traits->rows * (1 - exp(-share * traits->row_mean));
    sell_estimate(&slices, traits, nnz, rows, work);
    work->cycles += 1.5 * rows;
    work->setup_cycles += share > 0 ? (double)traits->nnz + 15 * (double)traits->rows : 0;
}
