#include "kernels/families/sell/piece.h"

#include <string.h>

bool row_stands_out(const uint32_t lengths[], int64_t count, int height)
{
    /* Alone, a row costs a sum across lanes and part of a step: about as much as this many steps. */
    enum { STEPS_FOR_A_LONG_ROW = 3 };
    int64_t entries = 0;
    for (int64_t lane = 0; lane < min64(count, height); lane++)
        entries += lengths[lane];
    return lengths[0] - entries / height > STEPS_FOR_A_LONG_ROW + lengths[0] / 16;
}

static const struct row_entries *span_at(const struct piece_writer *writer, int64_t rank)
{
    return &writer->spans[writer->order[rank].item];
}

/* A chunk about to be written. Lane i takes every `stride`th entry from firsts[i]. */
struct chunk_plan {
    int64_t firsts[LANES], lengths[LANES];
    int64_t idle_cols[LANES]; /* for a lane without entries */
    int64_t stride, full_steps, steps;
};

/* Step by step, so that stores are in order and no branch depends on a row's length. Padding repeats its
 * lane's last column, which is safe to read and, where the piece mirrors, to add zero to. Inlined, so that a
 * caller's constants make the loops tight. */
__attribute__((always_inline)) static inline void
write_steps(const struct piece_writer *writer, const struct sell_piece *piece, const struct chunk_plan *plan,
            struct csr a, struct coder coder, int height, bool narrow, bool plain_doubles)
{
    const struct sell *format = writer->format;
    void *restrict columns = format->columns + writer->at.column_byte;
    uint8_t *masks = format->masks + writer->at.mask;
    void *slots = format->values.slots;
    const int64_t first_slot = writer->at.slot, first_col = piece->first_col;
    const struct chunk_plan chunk = *plan;
    for (int64_t step = 0; step < chunk.steps; step++) {
        bool full = step < chunk.full_steps;
        unsigned mask = 0;
#pragma GCC unroll 8
        for (int lane = 0; lane < height; lane++) {
            bool live = full || step < chunk.lengths[lane];
            int64_t entry = chunk.firsts[lane] +
                            (full ? step : min64(step, max64(chunk.lengths[lane] - 1, 0))) * chunk.stride;
            int64_t place = step * height + lane;
            int64_t col = csr_col(&a, entry);
            col = full || chunk.lengths[lane] > 0 ? col : chunk.idle_cols[lane];
            if (narrow)
                ((uint16_t *)columns)[place] = (uint16_t)(col - first_col);
            else
                ((uint32_t *)columns)[place] = (uint32_t)(col - first_col);
            if (plain_doubles) {
                uint64_t bits;
                memcpy(&bits, (const double *)a.values + entry, sizeof bits);
                bits &= -(uint64_t)live;
                memcpy((double *)slots + first_slot + place, &bits, sizeof bits);
            } else if (live) {
                coder_put(&coder, slots, first_slot + place, &a, entry);
            }
            mask |= (unsigned)live << lane;
        }
        if (!full)
            masks[step - chunk.full_steps] = (uint8_t)mask;
    }
}

static void write_chunk(const struct piece_writer *writer, const struct sell_piece *piece,
                        const struct chunk_plan *plan)
{
    struct csr a = *writer->a;
    const struct coder *coder = writer->coder;
    bool plain_doubles =
        coder->values.stream == STREAM_FULL && a.value_type == VALUE_F64 && a.values && !coder->origins;
    if (a.wide_col || writer->format->height != LANES ||
        !(plain_doubles || !stream_has_slots(coder->values.stream))) {
        write_steps(writer, piece, plan, a, *coder, writer->format->height, piece->narrow, false);
        return;
    }
    const struct coder valueless = {.values.stream = STREAM_NONE};
    if (plain_doubles && piece->narrow)
        write_steps(writer, piece, plan, a, valueless, LANES, true, true);
    else if (plain_doubles)
        write_steps(writer, piece, plan, a, valueless, LANES, false, true);
    else
        write_steps(writer, piece, plan, a, valueless, LANES, piece->narrow, false);
}

/* Lane i takes every `stride`th entry of lanes[i]. */
static void append_chunk(struct piece_writer *writer, const struct sell_piece *piece,
                         const struct row_entries lanes[], int64_t stride)
{
    const struct sell *format = writer->format;
    struct chunk_plan plan;
    plan.stride = stride;
    plan.full_steps = INT64_MAX;
    plan.steps = 0;
    for (int lane = 0; lane < LANES; lane++) {
        plan.lengths[lane] = stride == 1 ? lanes[lane].length : divide_up(lanes[lane].length, stride);
        plan.firsts[lane] = lanes[lane].length > 0 ? lanes[lane].first : 0;
        plan.idle_cols[lane] = piece->mirrors ? (int64_t)lanes[lane].row : piece->first_col;
    }
    for (int lane = 0; lane < format->height; lane++) {
        plan.full_steps = min64(plan.full_steps, plan.lengths[lane]);
        plan.steps = max64(plan.steps, plan.lengths[lane]);
    }
    if (format->pieces) {
        format->chunks[writer->at.chunk] = (struct sell_chunk){plan.full_steps, plan.steps - plan.full_steps};
        write_chunk(writer, piece, &plan);
    }
    writer->at.chunk++;
    writer->at.mask += plan.steps - plan.full_steps;
    writer->at.slot += plan.steps * format->height;
    writer->at.column_byte += plan.steps * format->height * (piece->narrow ? 2 : 4);
}

static void append_long_row(struct piece_writer *writer, const struct sell_piece *piece,
                            struct row_entries span)
{
    struct row_entries lanes[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes[lane] =
            (struct row_entries){span.first + lane, span.length > lane ? span.length - lane : 0, span.row};
    append_chunk(writer, piece, lanes, writer->format->height);
}

static void append_rows(struct piece_writer *writer, const struct sell_piece *piece, int64_t rank,
                        int64_t count)
{
    struct row_entries lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = rank + lane < count ? *span_at(writer, rank + lane)
                                          : (struct row_entries){.row = span_at(writer, rank)->row};
    append_chunk(writer, piece, lanes, 1);
}

static int32_t count_long_rows(const struct piece_writer *writer, int64_t count)
{
    int32_t rank = 0;
    for (; rank < count; rank++) {
        uint32_t lengths[LANES] = {0};
        for (int64_t lane = 0; lane < min64(LANES, count - rank); lane++)
            lengths[lane] = span_at(writer, rank + lane)->length;
        if (!row_stands_out(lengths, count - rank, writer->format->height))
            break;
    }
    return rank;
}

/* Returns how many rows the piece has: one that only adds to y can leave out the empty ones. */
static int64_t order_rows(struct piece_writer *writer, bool adds, int64_t count, bool sort)
{
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        writer->order[kept] = (struct keyed){~writer->spans[i].length, i};
        kept += !adds || writer->spans[i].length > 0;
    }
    if (sort)
        sort_keyed(writer->order, writer->order + count, kept);
    return kept;
}

void piece_append(struct piece_writer *writer, struct sell_piece piece, int64_t count, bool sort)
{
    const struct sell *format = writer->format;
    count = order_rows(writer, piece.adds, count, sort);
    if (count == 0)
        return;
    piece.start = writer->at;
    piece.first_row = (int32_t)span_at(writer, 0)->row;
    piece.long_rows = sort && writer->spreads_long_rows ? count_long_rows(writer, count) : 0;
    piece.other_rows = (int32_t)count - piece.long_rows;
    for (int64_t rank = 1; rank < count && !piece.listed; rank++)
        piece.listed = span_at(writer, rank)->row != piece.first_row + rank;

    for (int64_t rank = 0; rank < piece.long_rows; rank++)
        append_long_row(writer, &piece, *span_at(writer, rank));
    for (int64_t rank = piece.long_rows; rank < count; rank += format->height)
        append_rows(writer, &piece, rank, count);

    if (format->pieces) {
        format->pieces[writer->at.piece] = piece;
        for (int64_t rank = 0; piece.listed && rank < count; rank++)
            format->rows[writer->at.row + rank] = span_at(writer, rank)->row;
    }
    writer->at.piece++;
    writer->at.row += piece.listed ? count : 0;
}
