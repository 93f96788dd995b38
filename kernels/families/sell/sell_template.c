/* The layout is in sell.h. Each lane sums one row in entry order, and nothing is fused, so a row that is not
 * spread over lanes has the bits of the textbook loop. Fusing would gain nothing: the loads of x set the
 * pace. */
#include "kernels/families/sell/sell.h"
#include "kernels/simd/output.h"

/* The last two read x by loads too. Only the last multiplies each mirrored term by alpha. */
enum access { BY_LOADS, BY_GATHER, MIRRORED, MIRRORED_AND_SCALED };

/* The constants that a loop is compiled for. */
struct shape {
    enum stream stream;
    enum access access;
    int height;
    int index_bytes;
};

struct walk {
    const scalar *x; /* at the piece's first column */
    scalar *y;       /* likewise */
    struct values values;
    const char *columns;
    const uint8_t *masks;
    int64_t slot;
    scalar alpha;
    bool prefetch;
};

/* What a chunk keeps in registers for each of its rows. */
struct lanes {
    vec sums[VECS];
    vec values[VECS]; /* with STREAM_ROW */
    vec x[VECS];      /* where the piece mirrors */
};

INLINE vec step_times(struct shape shape, const struct walk *walk, const struct lanes *lanes, int64_t v,
                      vec x)
{
    return shape.stream == STREAM_ROW
               ? vec_multiply(lanes->values[v], x)
               : decode_times(shape.stream, walk->values, walk->slot + v * VEC_WIDTH, x);
}

/* sums += A x over one step; mirrored, also y += alpha A^T x. */
INLINE void take_step(struct shape shape, struct walk *walk, bool ragged, struct lanes *lanes)
{
    unsigned mask = ragged ? *walk->masks++ : 0;
    if (SELDOM(walk->prefetch)) {
        prefetch_values(shape.stream, walk->values, walk->slot);
        prefetch_stream(walk->columns);
    }
    FOR_EACH_VEC (v, shape.height) {
        const char *columns = walk->columns + v * VEC_WIDTH * shape.index_bytes;
        vec x = shape.access == BY_GATHER ? vec_gather(walk->x, columns, shape.index_bytes)
                                          : vec_pick(walk->x, columns, shape.index_bytes);
        if (ragged)
            x = vec_keep(x, mask >> v * VEC_WIDTH);
        lanes->sums[v] += step_times(shape, walk, lanes, v, x);
        if (shape.access >= MIRRORED) {
            x = ragged ? vec_keep(lanes->x[v], mask >> v * VEC_WIDTH) : lanes->x[v];
            vec terms = step_times(shape, walk, lanes, v, x);
            if (shape.access == MIRRORED_AND_SCALED)
                terms = vec_scale(walk->alpha, terms);
            FOR_EACH_LANE (lane, VEC_WIDTH)
                walk->y[index_load(columns, lane, shape.index_bytes)] += vec_lane(terms, lane);
        }
    }
    walk->columns += (int64_t)shape.height * shape.index_bytes;
    walk->slot += shape.height;
}

INLINE void sum_chunk(struct shape shape, struct walk *walk, struct sell_chunk chunk, struct lanes *lanes)
{
    FOR_EACH_VEC (v, shape.height)
        lanes->sums[v] = vec_zero();
    for (uint32_t step = 0; step < chunk.full_steps; step++)
        take_step(shape, walk, false, lanes);
    for (uint32_t step = 0; step < chunk.ragged_steps; step++)
        take_step(shape, walk, true, lanes);
}

/* A vector's entries at a chunk's own rows, of which there may be fewer than lanes. */
INLINE void load_at_rows(const scalar *vector, const uint32_t *rows, int64_t first_row, int64_t count,
                         vec entries[])
{
    uint32_t padded[LANES];
    if (SELDOM(count < LANES)) {
        FOR_EACH_LANE (lane, LANES) {
            int64_t present = lane < count ? lane : 0;
            padded[lane] = rows ? rows[present] : first_row + present;
        }
        rows = padded;
    }
    FOR_EACH_VEC (v, LANES)
        entries[v] =
            rows ? vec_pick(vector, rows + v * VEC_WIDTH, 4) : vec_load(vector + first_row + v * VEC_WIDTH);
}

INLINE void run_piece(enum stream stream, enum access access, int height, int index_bytes,
                      const struct sell *format, const struct sell_piece *piece,
                      const struct product *product)
{
    const struct shape shape = {stream, access, height, index_bytes};
    struct output out = output_of(product);
    if (piece->adds)
        out.beta = 1;
    struct walk walk = {.x = (const scalar *)product->x + piece->first_col,
                        .y = access >= MIRRORED ? out.y + piece->first_col : NULL,
                        .values = format->values,
                        .columns = format->columns + piece->start.column_byte,
                        .masks = format->masks + piece->start.mask,
                        .slot = piece->start.slot,
                        .alpha = out.alpha,
                        .prefetch = format->prefetch};
    const struct sell_chunk *chunk = format->chunks + piece->start.chunk;
    const uint32_t *list = piece->listed ? format->rows + piece->start.row : NULL;
    const int64_t first_row = piece->first_row;
    const int64_t count = (int64_t)piece->long_rows + piece->other_rows;
    const bool values_vary = stream == STREAM_ROW && walk.values.row_stride != 0;
    struct lanes lanes;
    FOR_EACH_VEC (v, LANES)
        lanes.values[v] = stream == STREAM_ROW ? decode_vec(stream, walk.values, 0) : vec_zero();

    int64_t rank = 0;
    for (; rank < piece->long_rows; rank++) {
        int64_t row = list ? list[rank] : first_row + rank;
        if (values_vary)
            load_at_rows(walk.values.dictionary, NULL, row, 1, lanes.values);
        if (access >= MIRRORED)
            load_at_rows(product->x, NULL, row, 1, lanes.x);
        sum_chunk(shape, &walk, *chunk++, &lanes);
        put_row(out, row, lanes_sum(lanes.sums, height));
    }
    for (; rank < count; rank += height) {
        const uint32_t *rows = list ? list + rank : NULL;
        if (SELDOM(walk.prefetch)) {
            __builtin_prefetch(out.y + piece->row_ahead + rank);
            __builtin_prefetch((const scalar *)product->x + piece->col_ahead + rank);
        }
        if (values_vary)
            load_at_rows(walk.values.dictionary, rows, first_row + rank, count - rank, lanes.values);
        if (access >= MIRRORED)
            load_at_rows(product->x, rows, first_row + rank, count - rank, lanes.x);
        sum_chunk(shape, &walk, *chunk++, &lanes);
        put_lanes(out, rows, first_row + rank, count - rank, lanes.sums, height);
    }
}

INLINE void run_either_index(enum stream stream, enum access access, const struct sell *format,
                             const struct sell_piece *piece, const struct product *product)
{
    if (piece->narrow)
        run_piece(stream, access, LANES, 2, format, piece, product);
    else
        run_piece(stream, access, LANES, 4, format, piece, product);
}

OUTLINE void run_by_loads(const struct sell *format, const struct sell_piece *piece,
                          const struct product *product)
{
    WITH_STREAM(format->values.stream, run_either_index, BY_LOADS, format, piece, product);
}

OUTLINE void run_mirrored(const struct sell *format, const struct sell_piece *piece,
                          const struct product *product)
{
    if (product->alpha == 1)
        WITH_STREAM(format->values.stream, run_either_index, MIRRORED, format, piece, product);
    else
        WITH_STREAM(format->values.stream, run_either_index, MIRRORED_AND_SCALED, format, piece, product);
}

OUTLINE void run_by_gather(const struct sell *format, const struct sell_piece *piece,
                           const struct product *product)
{
    if (format->values.stream == STREAM_NONE)
        run_either_index(STREAM_NONE, BY_GATHER, format, piece, product);
    else if (is_read_as(format->values.stream, STREAM_ROW))
        run_either_index(STREAM_ROW, BY_GATHER, format, piece, product);
    else
        run_either_index(STREAM_FULL, BY_GATHER, format, piece, product);
}

void TEMPLATE(sell_task)(const void *format, int64_t task, const struct product *product)
{
    const struct sell *sell = format;
    const struct sell_piece *end = sell->pieces + sell->task_starts[task + 1].piece;
    for (const struct sell_piece *piece = sell->pieces + sell->task_starts[task].piece; piece < end;
         piece++) {
        if (VEC_WIDTH <= LANES / 2 && sell->height == LANES / 2)
            run_piece(STREAM_FULL, BY_LOADS, LANES / 2, 4, sell, piece, product);
        else if (!IS_COMPLEX && piece->mirrors)
            run_mirrored(sell, piece, product);
        else if (VEC_HAS_GATHER && sell->gather)
            run_by_gather(sell, piece, product);
        else
            run_by_loads(sell, piece, product);
    }
}
