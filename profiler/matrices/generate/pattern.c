#include "profiler/matrices/generate/pattern.h"

#include "kernels/base/numbers.h"
#include "kernels/base/sort.h"
#include "kernels/base/team.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* Enough parts to even out skewed rows. A row is taken to be this long before it is listed. */
enum { PARTS = 256, TYPICAL_LENGTH = 32 };

int generator_team(int64_t items)
{
    return team_size_for(omp_get_max_threads(), items);
}

bool listing_grow(struct listing *listing)
{
    int64_t capacity = max64(1024, 2 * listing->capacity);
    int32_t *cols = listing->failed ? NULL : realloc(listing->cols, capacity * sizeof *cols);
    if (cols) {
        listing->cols = cols;
        listing->capacity = capacity;
    }
    listing->failed = !cols;
    return cols;
}

struct scratch {
    struct keyed *pairs;
    int64_t capacity;
};

/* Sorts the columns from `first` on, and drops the repeated ones. */
static void tidy_row(struct listing *listing, int64_t first, struct scratch *scratch)
{
    int64_t count = listing->count - first, ascending = 1;
    while (ascending < count && listing->cols[first + ascending - 1] < listing->cols[first + ascending])
        ascending++;
    if (ascending >= count)
        return;
    if (!scratch->pairs || count > scratch->capacity) {
        free(scratch->pairs);
        *scratch = (struct scratch){malloc(4 * count * sizeof *scratch->pairs), 2 * count};
    }
    if (!scratch->pairs) {
        listing->failed = true;
        return;
    }
    for (int64_t i = 0; i < count; i++)
        scratch->pairs[i] = (struct keyed){.key = listing->cols[first + i]};
    sort_keyed(scratch->pairs, scratch->pairs + count, count);
    listing->count = first;
    for (int64_t i = 0; i < count; i++)
        if (i == 0 || scratch->pairs[i].key != scratch->pairs[i - 1].key)
            listing->cols[listing->count++] = (int32_t)scratch->pairs[i].key;
}

/* Leaves the length of each row where its end belongs. */
static struct listing list_part(const struct pattern *pattern, int part, row_lister *list,
                                const void *context)
{
    struct listing listing = {0};
    struct scratch scratch = {0};
    int64_t end = share_start(pattern->rows, part + 1, PARTS);
    for (int64_t row = share_start(pattern->rows, part, PARTS); row < end && !listing.failed; row++) {
        int64_t first = listing.count;
        list(context, row, &listing);
        tidy_row(&listing, first, &scratch);
        pattern->row_ptr[row + 1] = (int32_t)(listing.count - first);
    }
    free(scratch.pairs);
    return listing;
}

static bool join_parts(struct pattern *pattern, const struct listing *parts, struct error *error)
{
    int64_t entries = 0;
    for (int part = 0; part < PARTS; part++) {
        if (parts[part].failed)
            return generator_out_of_memory(error);
        entries += parts[part].count;
    }
    if (entries > INT32_MAX)
        return FAIL(error, ERROR_INVALID, "that makes more than %d entries", INT32_MAX);
    pattern->col_idx = malloc((entries + 1) * sizeof *pattern->col_idx);
    if (!pattern->col_idx)
        return generator_out_of_memory(error);
    for (int64_t row = 0; row < pattern->rows; row++)
        pattern->row_ptr[row + 1] += pattern->row_ptr[row];
#pragma omp parallel for num_threads(generator_team(entries))
    for (int part = 0; part < PARTS; part++)
        if (parts[part].count > 0)
            memcpy(pattern->col_idx + pattern->row_ptr[share_start(pattern->rows, part, PARTS)],
                   parts[part].cols, parts[part].count * sizeof *pattern->col_idx);
    return true;
}

bool pattern_build(struct pattern *pattern, row_lister *list, const void *context, struct error *error)
{
    pattern->row_ptr = calloc(pattern->rows + 1, sizeof *pattern->row_ptr);
    if (!pattern->row_ptr)
        return generator_out_of_memory(error);
    struct listing parts[PARTS];
#pragma omp parallel for schedule(dynamic) num_threads(generator_team(pattern->rows *TYPICAL_LENGTH))
    for (int part = 0; part < PARTS; part++)
        parts[part] = list_part(pattern, part, list, context);
    bool ok = join_parts(pattern, parts, error);
    for (int part = 0; part < PARTS; part++)
        free(parts[part].cols);
    return ok;
}

bool pattern_rebuild(struct pattern *pattern, struct pattern next, row_lister *list, const void *context,
                     struct error *error)
{
    bool ok = pattern_build(&next, list, context, error);
    pattern_free(pattern);
    *pattern = next;
    return ok;
}

/* Each thread reads every entry and places those of its own columns, so rows come out sorted. */
static void place_columns(struct pattern *transposed, const struct pattern *pattern, int64_t first,
                          int64_t end)
{
    int32_t *next = transposed->row_ptr + 1;
    for (int64_t row = 0; row < pattern->rows; row++)
        for (int64_t k = pattern->row_ptr[row]; k < pattern->row_ptr[row + 1]; k++)
            if (pattern->col_idx[k] >= first && pattern->col_idx[k] < end)
                transposed->col_idx[next[pattern->col_idx[k]]++] = (int32_t)row;
}

bool pattern_transpose(struct pattern *transposed, const struct pattern *pattern, struct error *error)
{
    int64_t entries = pattern_entries(pattern);
    *transposed = (struct pattern){pattern->cols, pattern->rows, calloc(pattern->cols + 2, sizeof(int32_t)),
                                   malloc((entries + 1) * sizeof(int32_t)), pattern->symmetric};
    if (!transposed->row_ptr || !transposed->col_idx)
        return generator_out_of_memory(error);
    for (int64_t k = 0; k < entries; k++)
        transposed->row_ptr[pattern->col_idx[k] + 2]++;
    for (int64_t col = 0; col < pattern->cols; col++)
        transposed->row_ptr[col + 2] += transposed->row_ptr[col + 1];
    int team = generator_team(entries);
#pragma omp parallel for num_threads(team)
    for (int part = 0; part < team; part++)
        place_columns(transposed, pattern, share_start(pattern->cols, part, team),
                      share_start(pattern->cols, part + 1, team));
    return true;
}

static void list_union(const void *context, int64_t row, struct listing *listing)
{
    const struct pattern *a = context, *b = a + 1;
    int64_t i = a->row_ptr[row], j = b->row_ptr[row];
    while (i < a->row_ptr[row + 1] || j < b->row_ptr[row + 1]) {
        int32_t left = i < a->row_ptr[row + 1] ? a->col_idx[i] : INT32_MAX;
        int32_t right = j < b->row_ptr[row + 1] ? b->col_idx[j] : INT32_MAX;
        listing_add(listing, min64(left, right));
        i += left <= right;
        j += right <= left;
    }
}

bool pattern_mirror(struct pattern *pattern, struct error *error)
{
    if (pattern->symmetric)
        return true;
    struct pattern both[2] = {*pattern};
    struct pattern next = {.rows = pattern->rows, .cols = pattern->cols, .symmetric = true};
    bool ok = pattern_transpose(&both[1], pattern, error) &&
              pattern_rebuild(pattern, next, list_union, both, error);
    pattern_free(&both[1]);
    return ok;
}

void pattern_free(struct pattern *pattern)
{
    free(pattern->row_ptr);
    free(pattern->col_idx);
    *pattern = (struct pattern){0};
}
