#include "profiler/cluster/exchange/steps.h"

#include "kernels/base/numbers.h"

#include <string.h>

static int64_t count_words(const struct csr *a)
{
    return a->cols / 64 + 1;
}

static bool make_room(struct block_cutter *cutter)
{
    const struct partition *partition = cutter->partition;
    int64_t rows = 0, entries = 0;
    for (int part = 0; part < partition->request.parts; part++) {
        rows = max64(rows, partition->parts[part].rows);
        entries = max64(entries, partition->parts[part].entries);
    }
    for (int kind = 0; kind < BLOCK_KINDS; kind++) {
        cutter->room[kind].row_ptr = arena_alloc(&cutter->arena, rows + 1, sizeof(int64_t));
        cutter->room[kind].col_idx = arena_alloc(&cutter->arena, entries + 1, sizeof(int32_t));
        cutter->room[kind].values =
            arena_alloc(&cutter->arena, entries + 1, value_bytes(cutter->a->value_type));
        if (!cutter->room[kind].row_ptr || !cutter->room[kind].col_idx || !cutter->room[kind].values)
            return false;
    }
    return true;
}

bool block_cutter_open(struct block_cutter *cutter, const struct csr *a, const struct partition *partition)
{
    int parts = partition->request.parts;
    *cutter = (struct block_cutter){.a = a, .partition = partition};
    cutter->rows = arena_alloc(&cutter->arena, a->rows, sizeof *cutter->rows);
    cutter->first_row = arena_alloc(&cutter->arena, parts + 1, sizeof *cutter->first_row);
    cutter->local_of_row = arena_alloc(&cutter->arena, a->rows, sizeof *cutter->local_of_row);
    cutter->used = arena_alloc(&cutter->arena, count_words(a), sizeof *cutter->used);
    cutter->used_before = arena_alloc(&cutter->arena, count_words(a) + 1, sizeof *cutter->used_before);
    if (!cutter->rows || !cutter->first_row || !cutter->local_of_row || !cutter->used || !cutter->used_before)
        return false;
    int32_t *first_row = cutter->first_row;
    for (int32_t row = 0; row < a->rows; row++)
        cutter->local_of_row[row] = first_row[partition->part_of_row[row] + 1]++;
    for (int part = 0; part < parts; part++)
        first_row[part + 1] += first_row[part];
    for (int32_t row = 0; row < a->rows; row++)
        cutter->rows[first_row[partition->part_of_row[row]] + cutter->local_of_row[row]] = row;
    return make_room(cutter);
}

/* Numbers the columns that the rest uses, in their order. Returns how many there are. */
static int64_t pack_columns(struct block_cutter *cutter, int32_t *cols, int64_t entries)
{
    int64_t words = count_words(cutter->a);
    uint64_t *used = memset(cutter->used, 0, words * sizeof *used);
    for (int64_t i = 0; i < entries; i++)
        used[cols[i] / 64] |= UINT64_C(1) << cols[i] % 64;
    for (int64_t word = 0; word < words; word++)
        cutter->used_before[word + 1] =
            cutter->used_before[word] + (used[word] ? __builtin_popcountll(used[word]) : 0);
    for (int64_t i = 0; i < entries; i++)
        cols[i] = cutter->used_before[cols[i] / 64] +
                  __builtin_popcountll(used[cols[i] / 64] & ((UINT64_C(1) << cols[i] % 64) - 1));
    return cutter->used_before[words];
}

static void copy_row(struct block_cutter *cutter, int part, int32_t row, struct csr blocks[BLOCK_KINDS])
{
    const struct csr *a = cutter->a;
    size_t bytes = value_bytes(a->value_type);
    for (int64_t entry = csr_start(a, row), end = csr_start(a, row + 1); entry < end; entry++) {
        int32_t col = (int32_t)csr_col(a, entry);
        bool is_own = a->rows == a->cols && cutter->partition->part_of_row[col] == part;
        enum block_kind kind = is_own ? BLOCK_DIAGONAL : BLOCK_REST;
        int64_t place = blocks[kind].nnz++;
        cutter->room[kind].col_idx[place] = is_own ? cutter->local_of_row[col] : col;
        if (a->values)
            memcpy(cutter->room[kind].values + place * bytes, (const char *)a->values + entry * bytes, bytes);
    }
    for (int kind = 0; kind < BLOCK_KINDS; kind++) {
        bool keeps_empty_rows = (kind == BLOCK_DIAGONAL) == (a->rows == a->cols);
        if (keeps_empty_rows || blocks[kind].nnz > cutter->room[kind].row_ptr[blocks[kind].rows])
            cutter->room[kind].row_ptr[++blocks[kind].rows] = blocks[kind].nnz;
    }
}

/* A caller's block would have 32-bit row pointers if they suffice, and the cost model counts their bytes. */
static void narrow_pointers(int64_t *row_ptr, struct csr *block)
{
    block->wide_ptr = block->nnz > INT32_MAX;
    for (int64_t row = 0; !block->wide_ptr && row <= block->rows; row++) {
        int32_t start = (int32_t)row_ptr[row];
        memcpy((char *)row_ptr + row * sizeof start, &start, sizeof start);
    }
}

void block_cutter_cut(struct block_cutter *cutter, int part, struct csr blocks[BLOCK_KINDS])
{
    for (int kind = 0; kind < BLOCK_KINDS; kind++) {
        cutter->room[kind].row_ptr[0] = 0;
        blocks[kind] = (struct csr){.row_ptr = cutter->room[kind].row_ptr,
                                    .col_idx = cutter->room[kind].col_idx,
                                    .values = cutter->a->values ? cutter->room[kind].values : NULL,
                                    .value_type = cutter->a->value_type};
    }
    for (int32_t i = cutter->first_row[part]; i < cutter->first_row[part + 1]; i++)
        copy_row(cutter, part, cutter->rows[i], blocks);
    blocks[BLOCK_DIAGONAL].cols = blocks[BLOCK_DIAGONAL].rows;
    blocks[BLOCK_REST].cols = pack_columns(cutter, cutter->room[BLOCK_REST].col_idx, blocks[BLOCK_REST].nnz);
    for (int kind = 0; kind < BLOCK_KINDS; kind++)
        narrow_pointers(cutter->room[kind].row_ptr, &blocks[kind]);
}
