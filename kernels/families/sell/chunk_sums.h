/* For sell_template.c: the sums of a batch of chunks. Singles are summed in entry order and not fused, so a
 * row that has no other steps and is not spread over lanes has the bits of the textbook loop. */
#ifndef SPMV_KERNELS_FAMILIES_SELL_CHUNK_SUMS_H
#define SPMV_KERNELS_FAMILIES_SELL_CHUNK_SUMS_H

#include "kernels/families/sell/sell.h"
#include "kernels/simd/output.h"
#include "kernels/simd/wide.h"

/* The last two read x by loads too. */
enum access { BY_LOADS, BY_GATHER, MIRRORED, NEARLY_MIRRORED };

/* The constants that a loop is compiled for. */
struct shape {
    enum stream stream;
    enum access access;
    int height;
    int index_bytes;
    bool wide;
};

struct walk {
    const scalar *x; /* at the piece's first column */
    scalar *y;       /* likewise */
    const struct sell_chunks *chunks;
    struct values values; /* from the next step on */
    const char *columns;
    const uint8_t *masks;
    scalar alpha;
    bool prefetch;
};

/* For each lane of each chunk. */
struct batch {
    _Alignas(CACHE_LINE_BYTES) scalar sums[BATCH_CHUNKS * LANES];
    scalar values[BATCH_CHUNKS * LANES]; /* of its row, with STREAM_ROW */
    scalar x[BATCH_CHUNKS * LANES];      /* at its row, where the piece mirrors */
    int64_t chunks;
    struct output out;    /* y, or `sums` */
    const uint32_t *rows; /* the places there, or NULL if they follow each other */
    const scalar *x_ahead, *y_ahead;
};

/* What a chunk keeps in registers for each of its rows. */
struct lanes {
    vec sums[VECS];
    vec values[VECS]; /* with STREAM_ROW */
    vec x[VECS];      /* where the piece mirrors */
};

/* Of vec number `v` of a step. */
INLINE vec step_values(struct shape shape, const struct walk *walk, const struct lanes *lanes, int width,
                       int64_t v)
{
    return shape.stream == STREAM_ROW ? vec_spread(lanes->values, v, width)
                                      : decode_vec(shape.stream, walk->values, v * VEC_WIDTH);
}

INLINE vec times(struct shape shape, vec values, vec x)
{
    return shape.stream == STREAM_NONE ? x : vec_multiply(values, x);
}

/* Returns the entries of x for vec number `v` of a step. Mirrored, it also adds alpha A^T x to y. */
INLINE vec visit_columns(struct shape shape, const struct walk *walk, const struct lanes *lanes, int width,
                         int64_t v, bool ragged, unsigned mask)
{
    const int run = width < VEC_WIDTH ? width : VEC_WIDTH, runs = VEC_WIDTH / run;
    int64_t starts[VEC_WIDTH];
    FOR_EACH_LANE (i, runs)
        starts[i] =
            index_unpack(walk->columns, v * VEC_WIDTH / width + i, shape.index_bytes) + v * VEC_WIDTH % width;
    vec x = shape.access == BY_GATHER && width == 1
                ? vec_gather(walk->x, walk->columns + v * VEC_WIDTH * shape.index_bytes, shape.index_bytes)
                : vec_pick_runs(walk->x, starts, width);
    if (shape.access >= MIRRORED) {
        vec values = step_values(shape, walk, lanes, width, v), row_x = vec_spread(lanes->x, v, width);
        if (shape.access == NEARLY_MIRRORED)
            values = vec_nudge(values, walk->values.differences + v * VEC_WIDTH);
        vec terms = vec_scale(walk->alpha, times(shape, values, ragged ? vec_keep(row_x, mask) : row_x));
        FOR_EACH_LANE (i, runs)
            vec_add_run(walk->y + starts[i], terms, i * run, run);
    }
    return ragged ? vec_keep(x, mask) : x;
}

INLINE void advance(struct shape shape, struct walk *walk, int width)
{
    int64_t slots = (int64_t)shape.height * width;
    if (SELDOM(walk->prefetch)) {
        prefetch_values(shape.stream, walk->values, 0, slots);
        prefetch_stream(walk->columns);
    }
    walk->columns += (int64_t)shape.height * shape.index_bytes;
    walk->values.slots = (char *)walk->values.slots + slots * stream_bytes(shape.stream, VALUE_TYPE);
    if (shape.access == NEARLY_MIRRORED)
        walk->values.differences += slots;
}

INLINE void take_singles(struct shape shape, struct walk *walk, int64_t steps, bool ragged,
                         struct lanes *lanes)
{
    for (const char *end = walk->columns + steps * shape.height * shape.index_bytes; walk->columns != end;) {
        unsigned mask = ragged ? *walk->masks++ : 0;
        FOR_EACH_VEC (v, shape.height)
            lanes->sums[v] += times(shape, step_values(shape, walk, lanes, 1, v),
                                    visit_columns(shape, walk, lanes, 1, v, ragged, mask >> v * VEC_WIDTH));
        advance(shape, walk, 1);
    }
}

/* The vecs that sum steps of this width. Each row has as many lanes in them as the width, or one vec. */
INLINE int sums_for(int width)
{
    return width < VEC_WIDTH ? width * VECS : LANES;
}

/* Leaves the sums as steps of half the width want them. */
INLINE void take_wide_steps(struct shape shape, struct walk *walk, int width, int64_t steps,
                            const struct lanes *lanes, vec sums[LANES])
{
    const int wides = sums_for(width) / WIDE_VECS, turns = width * VECS / sums_for(width);
    wide_vec totals[LANES];
    FOR_EACH_LANE (w, wides)
        totals[w] = wide_join(sums + w * WIDE_VECS);
    for (const char *end = walk->columns + steps * LANES * shape.index_bytes; walk->columns != end;) {
        FOR_EACH_LANE (w, wides) {
            FOR_EACH_LANE (turn, turns) {
                int64_t first = (w * turns + turn) * WIDE_VECS;
                vec x[WIDE_VECS], values[WIDE_VECS];
                FOR_EACH_LANE (part, WIDE_VECS) {
                    values[part] = step_values(shape, walk, lanes, width, first + part);
                    x[part] = visit_columns(shape, walk, lanes, width, first + part, false, 0);
                }
                if (shape.stream == STREAM_NONE)
                    totals[w] += wide_join(x);
                else if (WIDE_VECS > 1 && shape.stream == STREAM_FULL)
                    totals[w] = wide_fused(wide_load((const scalar *)walk->values.slots + first * VEC_WIDTH),
                                           wide_join(x), totals[w]);
                else
                    totals[w] = wide_fused(wide_join(values), wide_join(x), totals[w]);
            }
        }
        advance(shape, walk, width);
    }
    FOR_EACH_LANE (v, wides * WIDE_VECS)
        sums[v] = wide_part(totals[v / WIDE_VECS], v % WIDE_VECS);
    const int folds = sums_for(width) - sums_for(width / 2);
    FOR_EACH_LANE (v, folds)
        sums[v] = vec_fold(sums[2 * v], sums[2 * v + 1]);
}

INLINE void sum_chunk(struct shape shape, struct walk *walk, const struct sell_steps *steps,
                      struct lanes *lanes)
{
    vec sums[LANES];
    FOR_EACH_LANE (v, LANES)
        sums[v] = vec_zero();
    if (shape.wide && steps->quads > 0) {
        take_wide_steps(shape, walk, 4, steps->quads, lanes, sums);
        take_wide_steps(shape, walk, 2, steps->pairs, lanes, sums);
    } else if (shape.wide && steps->pairs > 0) {
        take_wide_steps(shape, walk, 2, steps->pairs, lanes, sums);
    }
    FOR_EACH_VEC (v, shape.height)
        lanes->sums[v] = sums[v];
    take_singles(shape, walk, steps->singles, false, lanes);
    if (!stream_pads_with_zeros(shape.stream))
        take_singles(shape, walk, steps->ragged, true, lanes);
}

/* Sums a chunk without its padding. Given the entries of x at its rows, it mirrors too. */
OUTLINE void sum_chunk_carefully(struct walk *walk, int height, int index_bytes, const scalar *row_x,
                                 scalar *sums)
{
    struct sell_steps steps = walk->chunks->steps;
    struct values *values = &walk->values;
    int64_t quads_end = (int64_t)steps.quads * height, pairs_end = quads_end + (int64_t)steps.pairs * height;
    int64_t slot = 0;
    memset(sums, 0, height * sizeof *sums);
    for (int64_t index = 0; index < sell_indices(steps, height); index++) {
        int64_t col = index_load(walk->columns, index, index_bytes);
        for (int64_t end = col + (index < quads_end   ? 4
                                  : index < pairs_end ? 2
                                                      : 1);
             col < end; col++, slot++) {
            if (slot_is_padding(*values, slot))
                continue;
            scalar value = decode_scalar(values->stream, *values, slot);
            sums[index % height] += scalar_multiply(value, walk->x[col]);
            if (row_x && values->differences)
                value = scalar_nudge(value, values->differences[slot]);
            if (row_x)
                walk->y[col] += scalar_scale(walk->alpha, scalar_multiply(value, row_x[index % height]));
        }
    }
    walk->columns += sell_indices(steps, height) * index_bytes;
    values->slots = (char *)values->slots + slot * stream_bytes(values->stream, VALUE_TYPE);
    values->differences = values->differences ? values->differences + slot : NULL;
}

/* For the chunk that `walk` has just passed. */
INLINE void mend_sums(struct shape shape, struct walk walk, vec sums[VECS])
{
    scalar mended[LANES];
    walk.columns -= sell_indices(walk.chunks->steps, shape.height) * shape.index_bytes;
    walk.values.slots = (char *)walk.values.slots -
                        sell_slots(walk.chunks->steps, shape.height) * stream_bytes(shape.stream, VALUE_TYPE);
    walk.values.differences = NULL;
    sum_chunk_carefully(&walk, shape.height, shape.index_bytes, NULL, mended);
    FOR_EACH_VEC (v, shape.height)
        sums[v] = vec_load(mended + v * VEC_WIDTH);
}

INLINE void sum_batch(struct shape shape, struct walk *shared, const struct batch *batch)
{
    struct walk walk = *shared;
    const struct output out = batch->out, setting = {out.y, out.alpha, .beta = 0};
    const bool sets = out.beta == 0;
    const uint32_t *rows = batch->rows;
    for (int64_t first = 0, end = batch->chunks * shape.height; first < end; walk.chunks++) {
        for (int64_t last = first + (int64_t)walk.chunks->count * shape.height; first < last;
             first += shape.height) {
            struct lanes lanes;
            FOR_EACH_VEC (v, LANES) {
                lanes.values[v] =
                    shape.stream == STREAM_ROW ? vec_load(batch->values + first + v * VEC_WIDTH) : vec_zero();
                lanes.x[v] =
                    shape.access >= MIRRORED ? vec_load(batch->x + first + v * VEC_WIDTH) : vec_zero();
            }
            if (SELDOM(walk.prefetch)) {
                __builtin_prefetch(batch->x_ahead + first);
                __builtin_prefetch(batch->y_ahead + first);
            }
            sum_chunk(shape, &walk, &walk.chunks->steps, &lanes);
            if (stream_pads_with_zeros(shape.stream) && SELDOM(lanes_have_nan(lanes.sums, shape.height)))
                mend_sums(shape, walk, lanes.sums);
            if (sets)
                put_lanes(setting, rows ? rows + first : NULL, first, LANES, lanes.sums, shape.height);
            else
                put_lanes(out, rows ? rows + first : NULL, first, LANES, lanes.sums, shape.height);
        }
    }
    *shared = walk;
}

#endif
