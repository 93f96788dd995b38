/* The layout is in tile.h. */
#include "kernels/families/tile/tile.h"
#include "kernels/simd/output.h"

/* The values of VEC_WIDTH entries of a band, times `x`. */
INLINE vec entries_times(enum stream stream, const struct tiles *format, int64_t first_row, int64_t slot,
                         vec x)
{
    if (stream != STREAM_ROW)
        return decode_times(stream, format->values, slot, x);
    const scalar *row_values = format->values.dictionary;
    return vec_multiply(format->values.row_stride ? vec_pick(row_values + first_row, format->rows + slot, 2)
                                                  : vec_load(row_values),
                        x);
}

/* For each entry of a tile: its product is added to its row's sum, or without `sums` written to its bin. */
INLINE void multiply_tile(enum stream stream, bool binning, const struct tiles *shared, int64_t band,
                          int64_t panel, const struct product *product, scalar *sums)
{
    const struct tiles format = *shared;
    const scalar *x = (const scalar *)product->x + (panel << PANEL_BITS);
    scalar *products = format.products;
    int64_t first_row = format.first_rows[band];
    int64_t slot = format.tile_starts[band * format.panels + panel];
    int64_t end = format.tile_starts[band * format.panels + panel + 1];
    for (; slot + LANES <= end; slot += LANES) {
        prefetch_values(stream, format.values, slot);
        prefetch_stream(format.cols + slot);
        if (!binning)
            prefetch_stream(format.rows + slot);
        FOR_EACH_LANE (lane, LANES)
            __builtin_prefetch(x + format.cols[slot + lane + TILE_ENTRIES_AHEAD]);
        FOR_EACH_VEC (v, LANES) {
            int64_t first = slot + v * VEC_WIDTH;
            vec terms = entries_times(stream, &format, first_row, first, vec_pick(x, format.cols + first, 2));
            if (binning) {
                vec_store(products + first, terms);
                continue;
            }
            FOR_EACH_LANE (lane, VEC_WIDTH)
                sums[format.rows[first + lane]] += vec_lane(terms, lane);
        }
    }
    for (; slot < end; slot++) {
        int64_t place = slot_or_row(stream, format.values, slot, first_row + format.rows[slot]);
        scalar term = decode_scalar_times(stream, format.values, place, x[format.cols[slot]]);
        if (binning)
            products[slot] = term;
        else
            sums[format.rows[slot]] += term;
    }
}

static void add_bins(const struct tiles *format, int64_t band, scalar *sums)
{
    const scalar *products = format->products;
    const uint16_t *rows = format->rows;
    int64_t end = format->tile_starts[(band + 1) * format->panels];
    for (int64_t slot = format->tile_starts[band * format->panels]; slot < end; slot++)
        sums[rows[slot]] += products[slot];
}

static void put_band(struct output out, int64_t first_row, int64_t count, const scalar *sums)
{
    int64_t row = 0;
    for (; row + VEC_WIDTH <= count; row += VEC_WIDTH)
        put_vec(out, first_row + row, vec_load(sums + row));
    for (; row < count; row++)
        put_row(out, first_row + row, sums[row]);
}

void TEMPLATE(tile_task)(const void *format, int64_t task, const struct product *product)
{
    const struct tiles *tiles = format;
    scalar *sums = (scalar *)tiles->sums + product->member * tiles->sums_per_member;
    int64_t rows = tiles->first_rows[task + 1] - tiles->first_rows[task];
    memset(sums, 0, rows * sizeof *sums);
    if (tiles->products)
        add_bins(tiles, task, sums);
    for (int64_t panel = 0; panel < tiles->panels && !tiles->products; panel++)
        WITH_STREAM(tiles->values.stream, multiply_tile, false, tiles, task, panel, product, sums);
    put_band(output_of(product), tiles->first_rows[task], rows, sums);
}

void TEMPLATE(tile_bin)(const void *format, int64_t task, const struct product *product)
{
    const struct tiles *tiles = format;
    for (int64_t band = 0; band < tiles->bands; band++)
        WITH_STREAM(tiles->values.stream, multiply_tile, true, tiles, band, task, product, NULL);
}
