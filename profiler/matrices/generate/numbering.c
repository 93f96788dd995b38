/* Renumbers rows and columns as mesh generators and data sources leave them. An order lists old indices. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

#include <stdlib.h>

static void order_jumbled(int32_t *order, int64_t count, int64_t window, uint64_t stream)
{
    for (int64_t first = 0; first < count; first += window)
        for (int64_t i = first; i < min64(first + window, count); i++) {
            int64_t other = first + random_below(&stream, i - first + 1);
            order[i] = order[other];
            order[other] = (int32_t)i;
        }
}

/* Refinement appends the new nodes, so each level sweeps the domain again, with more nodes than the last. */
static void order_refined(int32_t *order, int64_t count, uint64_t seed)
{
    static const double level_starts[] = {0, 1.0 / 16, 1.0 / 4, 1};
    int64_t placed = 0;
    for (size_t level = 0; level + 1 < COUNT_OF(level_starts); level++)
        for (int64_t i = 0; i < count; i++) {
            double lot = unit_of(random_stream(seed, i));
            if (lot >= level_starts[level] && lot < level_starts[level + 1])
                order[placed++] = (int32_t)i;
        }
}

/* Advances a front from order[first] until it is spent or has reached `limit`. Returns where it ended. */
static int64_t advance_front(int32_t *order, bool *taken, const struct pattern *pattern, int64_t first,
                             int64_t limit, uint64_t *stream)
{
    int64_t end = first + 1;
    for (int64_t head = first; head < end && end < limit; head++) {
        /* The front does not advance evenly. */
        int64_t chosen = head + random_below(stream, min64(end - head, 4));
        int32_t node = order[chosen];
        order[chosen] = order[head];
        order[head] = node;
        for (int64_t k = pattern->row_ptr[node]; k < pattern->row_ptr[node + 1]; k++)
            if (!taken[pattern->col_idx[k]]) {
                taken[pattern->col_idx[k]] = true;
                order[end++] = pattern->col_idx[k];
            }
    }
    return end;
}

static bool order_patches(int32_t *order, const struct pattern *pattern, int64_t patch, uint64_t stream)
{
    bool *taken = calloc(pattern->rows, sizeof *taken);
    if (!taken)
        return false;
    int64_t first_free = 0;
    for (int64_t placed = 0; placed < pattern->rows;) {
        while (taken[first_free])
            first_free++;
        int64_t start = random_below(&stream, pattern->rows);
        order[placed] = (int32_t)(taken[start] ? first_free : start);
        taken[order[placed]] = true;
        placed = advance_front(order, taken, pattern, placed, placed + patch, &stream);
    }
    free(taken);
    return true;
}

static bool find_order(int32_t *order, int64_t count, const struct pattern *pattern,
                       const struct recipe *recipe)
{
    uint64_t seed = random_stream(recipe_seed(recipe, STEP_NUMBERING), count);
    int64_t numbering = recipe_whole(recipe, P_NUMBERING), window = recipe_whole(recipe, P_WINDOW);
    if (numbering == NUMBERING_FRONT || numbering == NUMBERING_PATCHES)
        return order_patches(order, pattern, numbering == NUMBERING_FRONT ? count : window, seed);
    if (numbering == NUMBERING_REFINED)
        order_refined(order, count, seed);
    else
        order_jumbled(order, count, numbering == NUMBERING_SHUFFLED ? count : window, seed);
    return true;
}

struct renumbering {
    const struct pattern *old;
    const int32_t *old_row, *new_col;
};

static void list_renumbered(const void *context, int64_t row, struct listing *listing)
{
    const struct renumbering *renumbering = context;
    const struct pattern *old = renumbering->old;
    int64_t source = renumbering->old_row[row];
    for (int64_t k = old->row_ptr[source]; k < old->row_ptr[source + 1]; k++)
        listing_add(listing, renumbering->new_col[old->col_idx[k]]);
}

bool renumber(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    if (recipe->of[P_NUMBERING] == NUMBERING_NATURAL)
        return true;
    int64_t rows = pattern->rows, cols = pattern->cols;
    int32_t *old_row = calloc(rows + 2 * cols, sizeof *old_row);
    if (!old_row)
        return generator_out_of_memory(error);
    int32_t *new_col = old_row + rows, *old_col = rows == cols ? old_row : new_col + cols;
    bool ok = (find_order(old_row, rows, pattern, recipe) &&
               (rows == cols || find_order(old_col, cols, pattern, recipe))) ||
              generator_out_of_memory(error);
    for (int64_t col = 0; ok && col < cols; col++)
        new_col[old_col[col]] = (int32_t)col;
    struct pattern next = {.rows = rows, .cols = cols, .symmetric = pattern->symmetric};
    ok = ok && pattern_rebuild(pattern, next, list_renumbered,
                               &(struct renumbering){pattern, old_row, new_col}, error);
    free(old_row);
    return ok;
}
