/* Writes a drafted piece, a lane at a time. The arrays start as zeros, and so padding is not written: its
 * index is the piece's first column. */
#include "kernels/families/sell/piece.h"
#include "kernels/parts/coding/piecewise.h"

#include <string.h>

/* Inlined, so that a caller's constants make the loops tight. */
#define TIGHT __attribute__((always_inline)) static inline

struct writer {
    struct csr a;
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

/* Puts `count` entries into the step, after `hole` empty slots. Returns the count. */
TIGHT int put_step(const struct writer *writer, struct place *place, int width, int64_t entry, int hole,
                   int count)
{
    put_index(writer, place->index, csr_col(&writer->a, entry) - hole);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        coder_put(&writer->coder, writer->coder.values.slots, place->slot + hole + i, &writer->a, entry + i);
    place->index += writer->rules.height;
    place->slot += (int64_t)writer->rules.height * width;
    place->left--;
    return count;
}

/* Up to four. */
TIGHT int run_length(const struct csr *a, int64_t entry, int64_t end)
{
    int length = 1;
    while (length < 4 && entry + length < end && csr_col(a, entry + length) == csr_col(a, entry) + length)
        length++;
    return length;
}

/* Takes each run in the widest step that is left, as the counts in steps.c assume. Returns the entry from
 * which there are only singles. */
TIGHT int64_t put_wide_steps(const struct writer *writer, struct sell_steps steps, int lane,
                             struct stretch row, struct place *singles)
{
    const struct csr *a = &writer->a;
    int64_t height = writer->rules.height;
    struct place quads = {writer->index + lane, writer->slot + 4L * lane, steps.quads};
    struct place pairs = {quads.index + steps.quads * height,
                          writer->slot + 4 * height * steps.quads + 2L * lane, steps.pairs};
    int64_t triples = 0;
    if (steps.quads > 0 && writer->rules.triples) {
        struct csr matrix = *a;
        stretch_count_runs(&matrix, &row);
        triples = max64(0, (int64_t)steps.quads - row.quads);
    }
    int64_t entry = row.first, end = row.first + row.length;
    while (entry < end && quads.left + pairs.left > 0) {
        int length = quads.left > 0 ? run_length(a, entry, end) : run_length(a, entry, min64(end, entry + 2));
        if (length == 4)
            entry += put_step(writer, &quads, 4, entry, 0, 4);
        else if (length == 3 && csr_col(a, entry) + 3 < a->cols && triples-- > 0)
            entry += put_step(writer, &quads, 4, entry, 0, 3);
        else if (length >= 2 && pairs.left > 0)
            entry += put_step(writer, &pairs, 2, entry, 0, 2);
        else if (singles->left > 0)
            entry += put_step(writer, singles, 1, entry, 0, 1);
        else
            entry += put_step(writer, &pairs, 2, entry, csr_col(a, entry) + 1 == a->cols, 1);
    }
    return entry;
}

TIGHT void put_lane(const struct writer *writer, struct sell_steps steps, int lane, struct stretch row)
{
    struct sell_steps wide = {steps.quads, steps.pairs, 0, 0};
    struct place singles = {writer->index + sell_indices(wide, writer->rules.height) + lane,
                            writer->slot + sell_slots(wide, writer->rules.height) + lane,
                            (int64_t)steps.singles + steps.ragged};
    int64_t entry =
        steps.quads || steps.pairs ? put_wide_steps(writer, steps, lane, row, &singles) : row.first;
    for (int64_t end = row.first + row.length; entry < end;)
        entry += put_step(writer, &singles, 1, entry, 0, 1);
    for (int64_t step = 0; step < steps.ragged - singles.left; step++)
        writer->masks[step] |= 1U << lane;
    /* Mirrored padding adds zero to y, and would queue at one address. */
    for (int64_t step = 0; writer->mirrors && step < singles.left; step++)
        put_index(writer, singles.index + step * writer->rules.height, row.row);
}

TIGHT void put_chunks(struct writer writer, const struct draft *draft)
{
    const struct sell_piece *piece = &draft->piece;
    const struct selection selection = {&writer.a, draft->selection.cols, draft->selection.triangle};
    int height = writer.rules.height;
    const struct sell_chunks *chunks = piece->chunks;
    for (int64_t rank = 0; rank < piece->row_count; chunks++) {
        struct sell_steps steps = chunks->steps;
        for (uint32_t i = 0; i < chunks->count;
             i++, rank = rank_after_chunk(rank, piece->long_rows, height)) {
            bool is_long = rank < piece->long_rows;
            for (int lane = 0; lane < height && (is_long || rank + lane < piece->row_count); lane++) {
                struct stretch row =
                    select_entries(&selection, sell_row(piece, is_long ? rank : rank + lane));
                put_lane(&writer, steps, lane, is_long ? stretch_for_lane(row, lane, height) : row);
            }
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
    bool usual = !writer.a.wide_col && writer.rules.height == LANES;
    bool plain = usual && coder->values.stream == STREAM_FULL && writer.a.values && !coder->origins &&
                 !coder->values.differences;
    if (usual && !stream_has_slots(coder->values.stream))
        put_usual_chunks(writer, draft, STREAM_NONE, VALUE_F64);
    else if (plain && writer.a.value_type == VALUE_F64)
        put_usual_chunks(writer, draft, STREAM_FULL, VALUE_F64);
    else if (plain && writer.a.value_type == VALUE_F32)
        put_usual_chunks(writer, draft, STREAM_FULL, VALUE_F32);
    else
        put_chunks(writer, draft);
}

static void tabulate_own_values(const struct draft *draft, struct piece_values *found, struct coder *coder)
{
    piece_values_start(found, true);
    for (int64_t rank = 0; rank < draft->piece.row_count; rank++) {
        struct stretch row = select_entries(&draft->selection, sell_row(&draft->piece, rank));
        piece_values_add(found, draft->selection.a, row.first, row.length);
    }
    piece_values_tabulate(found, draft->selection.a->value_type, coder);
    coder->values.slots = (char *)coder->values.slots + draft->table_bytes;
}

void piece_fill(const struct draft *draft, const struct coder *coder, const struct sell_arrays *arrays,
                struct sell_extent at)
{
    struct sell_piece piece = draft->piece;
    struct writer writer = {*draft->selection.a,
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
