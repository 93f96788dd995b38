/* Singles of full values times a panel of vectors. A lane of the registers is a vector, so a chunk's rows go
 * a few at a time, each summed in entry order. */
#include "kernels/families/sell/sell.h"
#include "kernels/simd/panel_rows.h"

/* As many as keep eight additions in flight. */
enum { ROWS_AT_ONCE = VECS <= 2 ? 4 : LANES / VECS };

/* What a loop is compiled for. */
struct shape {
    int index_bytes;
    bool whole;
    bool careful; /* it passes over padding */
};

struct walk {
    const struct sell_piece *piece;
    const scalar *x; /* at the piece's first column */
    int64_t stride, vectors;
    int64_t slot, steps; /* of the chunk */
    bool prefetch;
};

INLINE void sum_rows(struct shape shape, struct walk walk, int64_t lane, vec sums[ROWS_AT_ONCE][VECS])
{
    const struct values values = walk.piece->values;
    const char *columns = walk.piece->columns;
    FOR_EACH_LANE (i, ROWS_AT_ONCE)
        FOR_EACH_VEC (v, LANES)
            sums[i][v] = vec_zero();
    for (int64_t slot = walk.slot + lane; slot < walk.slot + walk.steps * LANES; slot += LANES) {
        if (SELDOM(walk.prefetch)) {
            prefetch_values(STREAM_FULL, values, slot, LANES);
            prefetch_stream(columns + slot * shape.index_bytes);
        }
        FOR_EACH_LANE (i, ROWS_AT_ONCE) {
            if (shape.careful && slot_is_padding(values, slot + i))
                continue;
            const scalar *row =
                walk.x + index_unpack(columns + slot * shape.index_bytes, i, shape.index_bytes) * walk.stride;
            vec value = vec_splat(decode_scalar(STREAM_FULL, values, slot + i));
            FOR_EACH_VEC (v, LANES)
                sums[i][v] += vec_multiply(value, load_panel_vec(shape.whole, row, walk.vectors, v));
        }
    }
}

OUTLINE void sum_rows_carefully(const struct walk *walk, int64_t lane, vec sums[ROWS_AT_ONCE][VECS])
{
    sum_rows((struct shape){walk->piece->narrow ? 2 : 4, false, true}, *walk, lane, sums);
}

/* The lanes of a long row all add to it. */
INLINE void run_chunk(struct shape shape, struct walk walk, const struct sell *format, int64_t rank,
                      const struct product *product)
{
    const struct sell_piece *piece = walk.piece;
    bool is_long = rank < piece->long_rows;
    int64_t lanes = is_long ? LANES : min64(LANES, piece->row_count - rank);
    for (int64_t lane = 0; lane < lanes; lane += ROWS_AT_ONCE) {
        vec sums[ROWS_AT_ONCE][VECS];
        sum_rows(shape, walk, lane, sums);
        if (SELDOM(lanes_have_nan(sums[0], ROWS_AT_ONCE * LANES))) {
            vec mended[ROWS_AT_ONCE][VECS];
            struct walk copy = walk;
            sum_rows_carefully(&copy, lane, mended);
            FOR_EACH_LANE (i, ROWS_AT_ONCE)
                FOR_EACH_VEC (v, LANES)
                    sums[i][v] = mended[i][v];
        }
        FOR_EACH_LANE (i, ROWS_AT_ONCE) {
            if (lane + i >= lanes)
                break;
            int64_t place = is_long ? rank : rank + lane + i;
            int64_t row = sell_row(piece, place);
            struct output out = output_of(product);
            if (piece->adds || (is_long && lane + i > 0))
                out.beta = 1;
            put_panel_row(shape.whole, out, product, format->y_rows ? format->y_rows[row] : row, sums[i]);
        }
    }
}

INLINE void run_piece(struct shape shape, const struct sell *format, const struct sell_piece *piece,
                      const struct product *product)
{
    const struct product in = *product;
    struct walk walk = {piece, (const scalar *)in.x + piece->first_col * in.x_row_stride, in.x_row_stride,
                        in.vectors, .prefetch = format->prefetch};
    int64_t rank = 0;
    for (const struct sell_chunks *chunks = piece->chunks; rank < piece->row_count; chunks++) {
        walk.steps = chunks->steps.singles;
        for (uint32_t left = chunks->count; left > 0; left--, walk.slot += walk.steps * LANES) {
            run_chunk(shape, walk, format, rank, &in);
            rank = rank_after_chunk(rank, piece->long_rows, LANES);
        }
    }
}

void TEMPLATE(sell_panel)(const void *format, int64_t task, const struct product *product)
{
    const struct sell *sell = format;
    const struct sell_piece *end = sell->pieces + sell->first_pieces[task + 1];
    for (const struct sell_piece *piece = sell->pieces + sell->first_pieces[task]; piece < end; piece++) {
        if (product->vectors < LANES)
            run_piece((struct shape){piece->narrow ? 2 : 4, false, false}, sell, piece, product);
        else if (piece->narrow)
            run_piece((struct shape){2, true, false}, sell, piece, product);
        else
            run_piece((struct shape){4, true, false}, sell, piece, product);
    }
}
