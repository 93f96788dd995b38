/* The layout is in tile.h. */
#include "kernels/families/tile/tile.h"
#include "kernels/simd/output.h"

#include <fenv.h>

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
        prefetch_values(stream, format.values, slot, LANES);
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

/* Looking up each entry's row would double the scattered accesses, so one value a row is first left out. */
static enum stream first_stream(const struct tiles *tiles)
{
    return tiles->values.row_stride ? STREAM_NONE : tiles->values.stream;
}

static void sum_band(enum stream stream, bool from_bins, const struct tiles *tiles, int64_t band,
                     const struct product *product, scalar *sums)
{
    memset(sums, 0, (tiles->first_rows[band + 1] - tiles->first_rows[band]) * sizeof *sums);
    if (from_bins)
        add_bins(tiles, band, sums);
    for (int64_t panel = 0; panel < tiles->panels && !from_bins; panel++)
        WITH_STREAM(stream, multiply_tile, false, tiles, band, panel, product, sums);
}

/* Sums x alone and then multiplies by each row's value. If that leaves the range, every term is formed after
 * all. */
static void sum_band_of_row_values(const struct tiles *tiles, int64_t band, const struct product *product,
                                   scalar *sums)
{
    enum { OUT_OF_RANGE = FE_OVERFLOW | FE_UNDERFLOW };
    fexcept_t earlier;
    fegetexceptflag(&earlier, OUT_OF_RANGE);
    feclearexcept(OUT_OF_RANGE);
    sum_band(STREAM_NONE, tiles->products, tiles, band, product, sums);
    bool in_range = !fetestexcept(OUT_OF_RANGE);
    fesetexceptflag(&earlier, OUT_OF_RANGE);
    if (!in_range) {
        sum_band(STREAM_ROW, false, tiles, band, product, sums);
        return;
    }
    const scalar *values = (const scalar *)tiles->values.dictionary + tiles->first_rows[band];
    for (int64_t row = 0; row < tiles->first_rows[band + 1] - tiles->first_rows[band]; row += VEC_WIDTH)
        vec_store(sums + row, vec_multiply(vec_load(values + row), vec_load(sums + row)));
}

void TEMPLATE(tile_task)(const void *format, int64_t task, const struct product *product)
{
    const struct tiles *tiles = format;
    scalar *sums = (scalar *)tiles->sums + product->member * tiles->sums_per_member;
    if (tiles->values.row_stride)
        sum_band_of_row_values(tiles, task, product, sums);
    else
        sum_band(tiles->values.stream, tiles->products, tiles, task, product, sums);
    put_band(output_of(product), tiles->first_rows[task],
             tiles->first_rows[task + 1] - tiles->first_rows[task], sums);
}

void TEMPLATE(tile_bin)(const void *format, int64_t task, const struct product *product)
{
    const struct tiles *tiles = format;
    for (int64_t band = 0; band < tiles->bands; band++)
        WITH_STREAM(first_stream(tiles), multiply_tile, true, tiles, band, task, product, NULL);
}
