#include "kernels/families/sell/piece.h"

#include <string.h>

/* Beyond the cache, bytes matter more than loads. */
static bool saves_bytes(const struct drafting *drafting)
{
    return drafting->variant->prefetch;
}

/* Those name their schedule, and always sort. */
static bool is_from_the_papers(const struct variant *variant)
{
    return variant->schedule != SCHEDULE_BALANCED;
}

void stretch_add_values(const struct selection *selection, struct stretch row, struct piece_values *found)
{
    for (int64_t entry = row.first, end = entry + row.span; entry < end; entry += WORD_ENTRIES) {
        for (uint64_t left = present_entries(selection->marks, entry, end); left != 0;) {
            int start = __builtin_ctzll(left), count = __builtin_ctzll(~(left >> start));
            piece_values_add(found, selection->a, entry + start, count);
            left &= UINT64_MAX << (start + count);
        }
    }
}

static void choose_coding(const struct drafting *drafting, struct draft *draft)
{
    draft->piece.values = drafting->conversion->coder.values;
    if (drafting->conversion->variant.coding != CODING_PIECE)
        return;
    const struct chunking *chunking = &drafting->chunking;
    struct piece_values found;
    piece_values_start(&found, saves_bytes(drafting));
    for (int64_t i = 0; i < chunking->count; i++)
        stretch_add_values(&drafting->selection, chunking->rows[i], &found);
    draft->piece.values.stream =
        piece_values_stream(&found, drafting->selection.a->value_type, &draft->table_bytes);
}

/* Leaves the chunks in the drafting's array. */
static void measure_chunks(const struct drafting *drafting, struct draft *draft)
{
    const struct chunking *chunking = &drafting->chunking;
    struct sell_piece *piece = &draft->piece;
    struct sell_extent *size = &draft->size;
    int height = draft->rules.height;
    int64_t slots = 0, batch_end = 0;
    for (int64_t rank = 0; rank < chunking->count;
         rank = rank_after_chunk(rank, chunking->long_rows, height)) {
        struct sell_steps steps = chunking_steps(chunking, rank);
        if (rank == batch_end || memcmp(&drafting->chunks[size->chunks - 1].steps, &steps, sizeof steps) != 0)
            drafting->chunks[size->chunks++] = (struct sell_chunks){0, steps};
        drafting->chunks[size->chunks - 1].count++;
        if (rank == batch_end)
            batch_end += sell_batch_at(piece, rank, height).count;
        piece->wide |= steps.quads > 0 || steps.pairs > 0;
        size->masks += steps.ragged;
        size->column_bytes += sell_indices(steps, height) * (piece->narrow ? 2 : 4);
        slots += sell_slots(steps, height);
    }
    const struct conversion *conversion = drafting->conversion;
    enum value_type type = conversion->a.value_type;
    int64_t own_bytes = draft->table_bytes + slots * (int64_t)stream_bytes(piece->values.stream, type);
    size->slots = conversion->variant.coding == CODING_PIECE
                      ? divide_up(own_bytes, CACHE_LINE_BYTES) * CACHE_LINE_BYTES / (int64_t)value_bytes(type)
                      : slots;
    size->differences = piece->mirrors && conversion->coder.differences ? slots : 0;
}

/* A piece that only adds to y can leave out the empty rows. */
static void drop_empty_rows(struct chunking *chunking)
{
    int64_t kept = 0;
    for (int64_t i = 0; i < chunking->count; i++) {
        chunking->rows[kept] = chunking->rows[i];
        kept += chunking->rows[i].length > 0;
    }
    chunking->count = kept;
}

static uint32_t row_at(const struct chunking *chunking, int64_t rank)
{
    return chunking->rows[chunking->order[rank].item].row;
}

/* The draft, its chunks and its rows are one block. */
static void keep(struct drafting *drafting, const struct draft *draft)
{
    size_t chunk_bytes = draft->size.chunks * sizeof *drafting->chunks;
    struct draft *kept =
        arena_alloc(&drafting->memory, 1, sizeof *kept + chunk_bytes + draft->size.rows * sizeof(uint32_t));
    drafting->lacks_memory |= !kept;
    if (!kept)
        return;
    *kept = *draft;
    kept->piece.chunks = memcpy(kept + 1, drafting->chunks, chunk_bytes);
    uint32_t *rows = (uint32_t *)(kept->piece.chunks + draft->size.chunks);
    for (int64_t rank = 0; rank < draft->size.rows; rank++)
        rows[rank] = row_at(&drafting->chunking, rank);
    kept->piece.rows = draft->size.rows > 0 ? rows : NULL;
    *(drafting->last ? &drafting->last->next : &drafting->first) = kept;
    drafting->last = kept;
    drafting->size = extent_add(drafting->size, draft->size);
}

void piece_draft(struct drafting *drafting, struct sell_piece piece, bool sort)
{
    struct chunking *chunking = &drafting->chunking;
    if (piece.adds)
        drop_empty_rows(chunking);
    if (chunking->count == 0)
        return;
    struct draft draft = {.piece = piece,
                          .selection = drafting->selection,
                          .window_row = drafting->window_row,
                          .size.pieces = 1};
    choose_coding(drafting, &draft);
    bool pads = stream_pads_with_zeros(draft.piece.values.stream);
    chunking->rules = draft.rules =
        (struct step_rules){.height = drafting->variant->own[SELL_HEIGHT],
                            .sorts = sort,
                            .weighs_sorting = !is_from_the_papers(drafting->variant),
                            .spreads = !drafting->conversion->reproducible,
                            .pads = pads,
                            .triples = pads && !saves_bytes(drafting)};
    chunking_arrange(chunking);
    draft.piece.first_row = (int32_t)row_at(chunking, 0);
    draft.piece.row_count = (int32_t)chunking->count;
    draft.piece.long_rows = (int32_t)chunking->long_rows;
    for (int64_t rank = 1; rank < chunking->count && draft.size.rows == 0; rank++)
        if (row_at(chunking, rank) != draft.piece.first_row + rank)
            draft.size.rows = chunking->count;
    measure_chunks(drafting, &draft);
    keep(drafting, &draft);
}
