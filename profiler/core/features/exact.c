/* The traits whose exact values take another method than their estimates. */
#include "kernels/base/team.h"
#include "kernels/families/dia/diagonals.h"
#include "profiler/core/features/lru.h"
#include "profiler/core/features/passes.h"
#include "profiler/core/features/slots.h"

#include <math.h>
#include <stdlib.h>

static bool simulate_cache(void *context, int64_t size)
{
    const struct extraction *extraction = context;
    const struct csr *a = extraction->a;
    struct lru_cache cache = {.line_bits = __builtin_ctzl(CACHE_LINE_BYTES / value_bytes(a->value_type)),
                              .lines = (int64_t)miss_cache_bytes((int)size) / CACHE_LINE_BYTES};
    struct arena scratch = {.budget = extraction->scratch.budget};
    int64_t misses = 0;
    bool done = lru_count_misses(a, cache, &scratch, &misses);
    arena_release(&scratch);
    extraction->traits->x_misses[size] = (double)misses / (double)a->nnz;
    return done;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int64_t commonest_count(double *values, int64_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    int64_t most = 0;
    for (int64_t i = 0, first = 0; i < count; i++) {
        first = values[i] == values[first] ? first : i;
        most = max64(most, i - first + 1);
    }
    return most;
}

static int compare_offsets(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Finds those that are over half full, and where the values of each start in a list of them all. */
static bool list_main_diagonals(const struct csr *a, struct arena *scratch, struct diagonals *found,
                                int64_t starts[MANY_DIAGONALS])
{
    struct slots slots;
    if (!slots_open(&slots, a->rows + a->cols, a->nnz, scratch))
        return false;
    int64_t *entries = arena_alloc(scratch, slots.count, sizeof *entries);
    if (!entries)
        return false;
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++)
            entries[slot_of(slots, csr_col(a, entry) - row + a->rows)]++;

    found->count = 0;
    for (int64_t slot = 0; slot < slots.count && found->count < MANY_DIAGONALS - 1; slot++)
        if (2 * entries[slot] > a->rows)
            found->offsets[found->count++] = slot_key(slots, slot) - a->rows;
    qsort(found->offsets, found->count, sizeof *found->offsets, compare_offsets);
    for (int index = 0; index < found->count; index++)
        starts[index + 1] = starts[index] + entries[slot_of(slots, found->offsets[index] + a->rows)];
    return true;
}

static bool count_main_diagonals(struct extraction *extraction)
{
    const struct csr *a = extraction->a;
    struct diagonals found;
    int64_t starts[MANY_DIAGONALS] = {0};
    int64_t finite[MANY_DIAGONALS] = {0};
    if (!list_main_diagonals(a, &extraction->scratch, &found, starts))
        return false;
    int64_t total = starts[found.count];
    double *values = arena_alloc(&extraction->scratch, total, sizeof *values);
    if (!values)
        return false;
    for (int64_t row = 0; row < a->rows; row++) {
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            int index = diagonals_index(&found, csr_col(a, entry) - row);
            if (index >= 0 && isfinite(csr_value(a, entry)))
                values[starts[index] + finite[index]++] = csr_value(a, entry);
        }
    }
    int64_t constant = 0;
    for (int index = 0; index < found.count; index++)
        constant += commonest_count(values + starts[index], finite[index]);
    extraction->traits->main_diagonals = found.count;
    extraction->traits->main_diagonal_share = (double)total / (double)a->nnz;
    extraction->traits->constant_diagonal_share = (double)constant / (double)a->nnz;
    return true;
}

bool count_exactly(struct extraction *extraction)
{
    return team_run(team_size_for(extraction->threads, extraction->a->nnz), MISS_SIZES, simulate_cache,
                    extraction) &&
           count_main_diagonals(extraction);
}
