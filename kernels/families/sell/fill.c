/* Writes a drafted piece, a lane at a time. The arrays start as zeros, and so padding is not written: its
 * index is the piece's first column. */
#include "kernels/base/prefetch.h"
#include "kernels/families/sell/piece.h"

#include <string.h>

enum { ROWS_AHEAD = 2 * LANES };

struct writer {
    struct csr a;
    struct marks marks;
    struct coder coder;
    struct step_rules rules;
    bool narrow, mirrors;
    int64_t first_col;
    void *columns;
    uint8_t *masks;
    int64_t index, slot; /* where the chunk begins */
};

/* Where a lane's next step of one width goes. */
struct place {
    int64_t index, slot, left;
};

TIGHT void put_index(const struct writer *writer, int64_t index, int64_t col)
{
    if (writer->narrow)
        ((uint16_t *)writer->columns)[index] = (uint16_t)(col - writer->first_col);
    else
        ((uint32_t *)writer->columns)[index] = (uint32_t)(col - writer->first_col);
}

/* Puts `count` entries into the step, after `hole` empty slots. */
TIGHT void put_step(const struct writer *writer, struct place *place, int width, int64_t entry, int hole,
                    int count)
{
    put_index(writer, place->index, csr_col(&writer->a, entry) - hole);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        coder_put(&writer->coder, writer->coder.values.slots, place->slot + hole + i, &writer->a, entry + i);
    place->index += writer->rules.height;
    place->slot += (int64_t)writer->rules.height * width;
    place->left--;
}

/* Fills a step for each head, up to the `most`, and takes its entries out of those that are `left`. */
TIGHT void put_runs(const struct writer *writer, struct place *place, int width, int count, int64_t first,
                    uint64_t heads, int64_t *most, uint64_t *left)
{
    for (; heads != 0 && *most > 0; heads &= heads - 1, --*most) {
        put_step(writer, place, width, first + __builtin_ctzll(heads), 0, count);
        *left ^= (heads & -heads) * ((1U << count) - 1);
    }
}

/* Takes each run in the widest step that is left, as the counts in steps.c assume. What finds no room among
 * the singles is a pair with a hole. */
TIGHT void put_marked(const struct writer *writer, struct sell_steps steps, int lane, struct stretch row,
                      struct place *singles)
{
    int64_t height = writer->rules.height, full_quads = steps.quads, whole_pairs = steps.pairs;
    struct place quads = {writer->index + lane, writer->slot + 4L * lane, steps.quads};
    struct place pairs = {quads.index + steps.quads * height,
                          writer->slot + 4 * height * steps.quads + 2L * lane, steps.pairs};
    if (steps.quads > 0 && writer->rules.triples) {
        stretch_count(writer->marks, &row);
        full_quads = min64(steps.quads, row.quads);
    }
    int64_t triples = steps.quads - full_quads;
    for (int64_t entry = row.first, end = row.first + row.span; entry < end; entry += WORD_ENTRIES) {
        struct run_heads heads = run_heads_at(writer->marks, entry, end);
        uint64_t left = heads.entries;
        if (quads.left > 0) {
            put_runs(writer, &quads, 4, 4, entry, heads.quads, &full_quads, &left);
            put_runs(writer, &quads, 4, 3, entry, heads.triples & ~heads.quads, &triples, &left);
        }
        put_runs(writer, &pairs, 2, 2, entry, heads.pairs & left, &whole_pairs, &left);
        for (; left != 0 && singles->left > 0; left &= left - 1)
            put_step(writer, singles, 1, entry + __builtin_ctzll(left), 0, 1);
        for (; left != 0; left &= left - 1) {
            int64_t lone = entry + __builtin_ctzll(left);
            put_step(writer, &pairs, 2, lone, csr_col(&writer->a, lone) + 1 == writer->a.cols, 1);
        }
    }
}

TIGHT void put_lane(const struct writer *writer, bool marked, struct sell_steps steps, int lane,
                    struct stretch row)
{
    struct sell_steps wide = {steps.quads, steps.pairs, 0, 0};
    struct place singles = {writer->index + sell_indices(wide, writer->rules.height) + lane,
                            writer->slot + sell_slots(wide, writer->rules.height) + lane,
                            (int64_t)steps.singles + steps.ragged};
    if (marked)
        put_marked(writer, steps, lane, row, &singles);
    for (int64_t entry = row.first; !marked && entry < row.first + row.span; entry++)
        put_step(writer, &singles, 1, entry, 0, 1);
    for (int64_t step = 0; step < steps.ragged - singles.left; step++)
        writer->masks[step] |= 1U << lane;
    /* Mirrored padding adds zero to y, and would queue at one address. */
    for (int64_t step = 0; writer->mirrors && step < singles.left; step++)
        put_index(writer, singles.index + step * writer->rules.height, row.row);
}

TIGHT void put_chunk(const struct writer *writer, const struct draft *draft, bool marked,
                     struct sell_steps steps, int64_t rank)
{
    const struct sell_piece *piece = &draft->piece;
    const struct selection selection = {&writer->a, writer->marks, draft->selection.cols,
                                        draft->selection.triangle};
    bool is_long = rank < piece->long_rows;
    int height = writer->rules.height, lanes = is_long ? height : (int)min64(height, piece->row_count - rank);
    /* Sorted rows come in no order that the hardware foresees. */
    for (int64_t ahead = rank + ROWS_AHEAD;
         piece->rows && ahead < min64(rank + ROWS_AHEAD + height, piece->row_count); ahead++) {
        int64_t first = csr_start(&writer->a, piece->rows[ahead]);
        __builtin_prefetch((const char *)writer->a.col_idx + first * (writer->a.wide_col ? 8 : 4));
        if (stream_has_slots(writer->coder.values.stream) && writer->a.values)
            prefetch_row(&writer->a, piece->rows[ahead], writer->a.values,
                         (int64_t)value_bytes(writer->a.value_type));
    }
    for (int lane = 0; lane < lanes; lane++) {
        struct stretch row = select_entries(&selection, sell_row(piece, is_long ? rank : rank + lane));
        if (is_long)
            stretch_narrow_to_lane(&row, lane, height);
        put_lane(writer, marked, steps, lane, row);
    }
}

TIGHT void put_chunks(struct writer writer, const struct draft *draft)
{
    const struct sell_piece *piece = &draft->piece;
    int height = writer.rules.height;
    const struct sell_chunks *chunks = piece->chunks;
    for (int64_t rank = 0; rank < piece->row_count; chunks++) {
        struct sell_steps steps = chunks->steps;
        for (uint32_t i = 0; i < chunks->count;
             i++, rank = rank_after_chunk(rank, piece->long_rows, height)) {
            if (writer.marks.present || steps.quads > 0 || steps.pairs > 0)
                put_chunk(&writer, draft, true, steps, rank);
            else
                put_chunk(&writer, draft, false, steps, rank);
            writer.index += sell_indices(steps, height);
            writer.slot += sell_slots(steps, height);
            writer.masks += steps.ragged;
        }
    }
}

/* What the usual piece has in common, as constants. */
TIGHT void put_usual_chunks(struct writer writer, const struct draft *draft, enum stream stream,
                            enum value_type type)
{
    writer.a.wide_col = false;
    writer.a.value_type = type;
    writer.rules.height = LANES;
    writer.mirrors = false;
    writer.coder = (struct coder){.values = {.stream = stream, .slots = writer.coder.values.slots}};
    if (stream == STREAM_FULL && !writer.a.values)
        __builtin_unreachable();
    if (writer.narrow) {
        writer.narrow = true;
        put_chunks(writer, draft);
    } else {
        writer.narrow = false;
        put_chunks(writer, draft);
    }
}

static void put_any_chunks(struct writer writer, const struct draft *draft)
{
    const struct coder *coder = &writer.coder;
    bool usual = !writer.a.wide_col && !writer.mirrors && writer.rules.height == LANES;
    bool plain = usual && coder_copies(coder, &writer.a);
    if (usual && !stream_has_slots(coder->values.stream))
        put_usual_chunks(writer, draft, STREAM_NONE, VALUE_F64);
    else if (plain && writer.a.value_type == VALUE_F64)
        put_usual_chunks(writer, draft, STREAM_FULL, VALUE_F64);
    else if (plain && writer.a.value_type == VALUE_F32)
        put_usual_chunks(writer, draft, STREAM_FULL, VALUE_F32);
    else if (usual && coder->values.stream == STREAM_SINGLE)
        put_usual_chunks(writer, draft, STREAM_SINGLE, VALUE_F64);
    else
        put_chunks(writer, draft);
}

static void tabulate_own_values(const struct draft *draft, struct piece_values *found, struct coder *coder)
{
    piece_values_start(found, true);
    for (int64_t rank = 0; rank < draft->piece.row_count; rank++)
        stretch_add_values(&draft->selection,
                           select_entries(&draft->selection, sell_row(&draft->piece, rank)), found);
    piece_values_tabulate(found, draft->selection.a->value_type, coder);
    coder->values.slots = (char *)coder->values.slots + draft->table_bytes;
}

void piece_fill(const struct draft *draft, const struct coder *coder, const struct sell_arrays *arrays,
                struct sell_extent at)
{
    struct sell_piece piece = draft->piece;
    struct writer writer = {*draft->selection.a,
                            draft->selection.marks,
                            *coder,
                            draft->rules,
                            piece.narrow,
                            piece.mirrors,
                            piece.first_col,
                            arrays->columns + at.column_bytes,
                            .masks = arrays->masks + at.masks};
    struct values *values = &writer.coder.values;
    *values = piece.values;
    values->slots =
        (char *)arrays->values.slots + at.slots * stream_bytes(arrays->values.stream, writer.a.value_type);
    values->differences = draft->size.differences ? arrays->values.differences + at.differences : NULL;
    writer.coder.origins = coder->origins ? coder->origins + at.slots : NULL;
    struct piece_values found;
    if (draft->table_bytes > 0)
        tabulate_own_values(draft, &found, &writer.coder);
    put_any_chunks(writer, draft);

    piece.values = *values;
    piece.columns = writer.columns;
    piece.masks = writer.masks;
    piece.chunks =
        memcpy(arrays->chunks + at.chunks, piece.chunks, draft->size.chunks * sizeof *piece.chunks);
    if (piece.rows)
        piece.rows = memcpy(arrays->rows + at.rows, piece.rows, draft->size.rows * sizeof *piece.rows);
    arrays->pieces[at.pieces] = piece;
}
