/* Sorts a draft's rows and sums their duplicates, each thread in its own stretch of the arrays. */
#include "store/matrix/assemble/assemble.h"

#include "kernels/base/sort.h"
#include "kernels/base/team.h"

#include <stdlib.h>

/* Up to this length, counting the smaller columns beats any sort that branches on them. */
enum { SHORT_ROW = 32 };

struct stretch {
    int64_t first_row, end_row;
    int64_t first, end; /* its entries; tidying moves the end down */
};

struct tidying {
    struct draft draft;
    struct stretch stretches[SOURCE_THREADS_MAX];
    atomic_int_least64_t spare_bytes; /* of the memory limit */
};

static inline int64_t col_at(const struct draft *draft, int64_t entry)
{
    return index_get(draft->col_idx, draft->wide, entry);
}

static void sort_short_row(const struct draft *draft, int64_t first, int length)
{
    /* The place in the row makes each key distinct, and the order stable. Columns are below SIDE_MAX. */
    int64_t keys[SHORT_ROW];
    double values[2 * SHORT_ROW];
    for (int i = 0; i < length; i++) {
        keys[i] = col_at(draft, first + i) * SHORT_ROW + i;
        value_copy(values, i, draft->values, first + i, draft->type);
    }
    for (int i = 0; i < length; i++) {
        int64_t place = first;
        for (int other = 0; other < length; other++)
            place += keys[other] < keys[i];
        index_set(draft->col_idx, draft->wide, place, keys[i] / SHORT_ROW);
        value_copy(draft->values, place, values, i, draft->type);
    }
}

/* Puts a row's 4- or 8-byte elements, which lie `stride` bytes apart, in the order of `pairs`. */
static inline void permute(char *row, size_t bytes, size_t stride, const struct keyed *pairs, char *spare,
                           int64_t length)
{
    for (int64_t i = 0; i < length; i++)
        memcpy(spare + i * bytes, row + pairs[i].item * stride, bytes);
    for (int64_t i = 0; i < length; i++)
        memcpy(row + i * stride, spare + i * bytes, bytes);
}

/* `pairs` has room for twice the row. Wide columns are sorted by their lower half, then their upper. */
static void sort_through(const struct draft *draft, int64_t first, int64_t length, struct keyed *pairs)
{
    for (int64_t i = 0; i < length; i++)
        pairs[i] = (struct keyed){(uint32_t)col_at(draft, first + i), (uint32_t)i};
    sort_keyed(pairs, pairs + length, length);
    char *spare = (char *)(pairs + length);
    if (draft->wide) {
        for (int64_t i = 0; i < length; i++)
            pairs[i].key = (uint32_t)(col_at(draft, first + pairs[i].item) >> 32);
        sort_keyed(pairs, pairs + length, length);
        permute((char *)((int64_t *)draft->col_idx + first), sizeof(int64_t), sizeof(int64_t), pairs, spare,
                length);
    } else {
        for (int64_t i = 0; i < length; i++)
            index_set(draft->col_idx, false, first + i, pairs[i].key);
    }
    int parts = parts_of(value_is_complex(draft->type));
    for (int part = 0; part < parts; part++)
        permute((char *)(draft->values + first * parts + part), sizeof(double), parts * sizeof(double), pairs,
                spare, length);
}

static bool sort_long_row(struct tidying *tidying, int64_t first, int64_t length)
{
    int64_t bytes = 2 * length * (int64_t)sizeof(struct keyed);
    bool affordable = atomic_fetch_sub(&tidying->spare_bytes, bytes) >= bytes && length <= UINT32_MAX;
    struct keyed *pairs = affordable ? malloc((size_t)bytes) : NULL;
    bool ok = pairs != NULL;
    if (ok)
        sort_through(&tidying->draft, first, length, pairs);
    free(pairs);
    tidying->spare_bytes += bytes;
    return ok;
}

static bool is_increasing(const struct draft *draft, int64_t first, int64_t end)
{
    bool increasing = true;
    for (int64_t entry = first + 1; entry < end; entry++)
        increasing &= col_at(draft, entry - 1) < col_at(draft, entry);
    return increasing;
}

/* Moves the sorted entries [first, end) down to `place`, and returns their new end. */
static int64_t sum_duplicates(const struct draft *draft, int64_t first, int64_t end, int64_t place)
{
    for (int64_t entry = first, start = place; entry < end; entry++) {
        double _Complex value = value_get_complex(draft->values, draft->type, entry);
        if (place > start && col_at(draft, place - 1) == col_at(draft, entry))
            value += value_get_complex(draft->values, draft->type, --place);
        index_set(draft->col_idx, draft->wide, place, col_at(draft, entry));
        value_set_complex(draft->values, draft->type, place++, value);
    }
    return place;
}

static bool tidy_stretch(void *context, int64_t part)
{
    struct tidying *tidying = context;
    const struct draft draft = tidying->draft;
    struct stretch *stretch = &tidying->stretches[part];
    int64_t first = stretch->first, kept = first;
    for (int64_t row = stretch->first_row; row < stretch->end_row; row++) {
        int64_t end = index_get(draft.row_ptr, draft.wide, row + 1);
        bool tidy = is_increasing(&draft, first, end);
        if (!tidy && end - first <= SHORT_ROW)
            sort_short_row(&draft, first, (int)(end - first));
        else if (!tidy && !sort_long_row(tidying, first, end - first))
            return false;
        bool stays = kept == first && (tidy || is_increasing(&draft, first, end));
        kept = stays ? end : sum_duplicates(&draft, first, end, kept);
        index_set(draft.row_ptr, draft.wide, row + 1, kept);
        first = end;
    }
    stretch->end = kept;
    return true;
}

/* Closes the gaps that duplicates left between the stretches, and returns the entries that remain. */
static int64_t join_stretches(const struct tidying *tidying, int parts)
{
    const struct draft *draft = &tidying->draft;
    size_t col_bytes = index_bytes(draft->wide), bytes = value_bytes(draft->type);
    char *cols = draft->col_idx, *values = (char *)draft->values;
    int64_t kept = 0;
    for (const struct stretch *stretch = tidying->stretches; stretch < tidying->stretches + parts;
         stretch++) {
        int64_t gap = stretch->first - kept, count = stretch->end - stretch->first;
        if (gap > 0) {
            memmove(cols + kept * col_bytes, cols + stretch->first * col_bytes, count * col_bytes);
            memmove(values + kept * bytes, values + stretch->first * bytes, count * bytes);
            for (int64_t row = stretch->first_row + 1; row <= stretch->end_row; row++)
                index_set(draft->row_ptr, draft->wide, row,
                          index_get(draft->row_ptr, draft->wide, row) - gap);
        }
        kept += count;
    }
    return kept;
}

static struct csr view_of(const struct draft *draft)
{
    return (struct csr){.rows = draft->rows,
                        .cols = draft->cols,
                        .nnz = index_get(draft->row_ptr, draft->wide, draft->rows),
                        .row_ptr = draft->row_ptr,
                        .col_idx = draft->col_idx,
                        .values = draft->values,
                        .wide_ptr = draft->wide,
                        .wide_col = draft->wide,
                        .value_type = draft->type};
}

bool draft_finish(struct draft *draft, struct source *source, struct matrix *matrix)
{
    struct csr a = view_of(draft);
    int team = source_team(source, a.nnz);
    struct tidying tidying = {.draft = *draft,
                              .spare_bytes =
                                  source->options.max_bytes -
                                  (int64_t)draft_bytes(a.rows, a.cols, (double)a.nnz, draft->type)};
    for (int part = 0; part < team; part++) {
        int64_t first_row = part ? tidying.stretches[part - 1].end_row : 0;
        int64_t end_row = part + 1 < team ? csr_split(&a, part + 1, team, 1) : a.rows;
        tidying.stretches[part] = (struct stretch){first_row, end_row, .first = csr_start(&a, first_row)};
    }
    if (!team_run(team, team, tidy_stretch, &tidying))
        return SOURCE_FAIL(source, ERROR_NO_MEMORY, WHOLE_FILE,
                           "sorting the longest rows would pass the memory limit");
    /* If an array cannot shrink, it stays as it is. */
    int64_t kept = join_stretches(&tidying, team);
    void *values = draft->values;
    array_resize(&draft->col_idx, kept + 1, index_bytes(draft->wide));
    array_resize(&values, kept + 1, value_bytes(draft->type));
    draft->values = values;
    matrix->csr = view_of(draft);
    *draft = (struct draft){0};
    return true;
}
