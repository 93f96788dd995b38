#include "kernels/families/dia/diagonals.h"

#include "kernels/base/numbers.h"

#include <math.h>
#include <string.h>

int diagonals_index(const struct diagonals *diagonals, int64_t offset)
{
    int low = 0;
    for (int count = diagonals->count; count > 1; count -= count / 2)
        low += diagonals->offsets[low + count / 2] <= offset ? count / 2 : 0;
    return diagonals->count > 0 && diagonals->offsets[low] == offset ? low : -1;
}

static void insert(struct diagonals *diagonals, int64_t offset, double value)
{
    int place = diagonals->count++;
    for (; place > 0 && diagonals->offsets[place - 1] > offset; place--) {
        diagonals->offsets[place] = diagonals->offsets[place - 1];
        diagonals->values[place] = diagonals->values[place - 1];
    }
    diagonals->offsets[place] = offset;
    diagonals->values[place] = value;
}

enum { TABLE_PLACES = 1 << 12 };

struct offset_set {
    const struct csr *a;
    _Atomic int64_t *keys; /* offset + rows, which is never 0 */
    _Atomic int count;
};

/* Whether it has the same diagonals. */
static bool follows_last_row(const struct csr *a, int64_t row)
{
    int64_t first = csr_start(a, row), length = csr_length(a, row), entry = first;
    if (length != csr_length(a, row - 1))
        return false;
    while (entry < first + length && csr_col(a, entry) == csr_col(a, entry - length) + 1)
        entry++;
    return entry == first + length;
}

static bool collect_offsets(void *context, int64_t first_row, int64_t end_row)
{
    struct offset_set *set = context;
    const struct csr a = *set->a;
    _Atomic int64_t *keys = set->keys;
    for (int64_t row = first_row; row < end_row; row++) {
        if (row > first_row && follows_last_row(&a, row))
            continue;
        for (int64_t entry = csr_start(&a, row); entry < csr_start(&a, row + 1); entry++) {
            int64_t key = csr_col(&a, entry) - row + a.rows;
            for (uint64_t place = scramble(key);; place++) {
                int64_t found = atomic_load_explicit(&keys[place % TABLE_PLACES], memory_order_relaxed);
                bool added =
                    found == 0 && atomic_compare_exchange_strong(&keys[place % TABLE_PLACES], &found, key);
                if (added && ++set->count >= MANY_DIAGONALS)
                    return false;
                if (added || found == key)
                    break;
            }
        }
    }
    return true;
}

bool diagonals_find_all(const struct csr *a, int threads, struct arena *scratch, struct diagonals *found)
{
    struct offset_set set = {.a = a, .keys = arena_alloc(scratch, TABLE_PLACES, sizeof *set.keys)};
    if (!set.keys)
        return false;
    found->count = csr_scan(a, threads, collect_offsets, &set) ? 0 : MANY_DIAGONALS;
    for (int place = 0; place < TABLE_PLACES && set.count < MANY_DIAGONALS; place++)
        if (set.keys[place] != 0)
            insert(found, set.keys[place] - a->rows, 0);
    return true;
}

/* Two majority votes: a place keeps the offset that hashes to it most often, and that offset's commonest
 * value. */
struct tally {
    int64_t offset;
    double value;
    int32_t offset_votes, value_votes;
};

static void vote(struct tally *tally, int64_t offset, double value)
{
    if (tally->offset_votes == 0)
        *tally = (struct tally){.offset = offset};
    tally->offset_votes += tally->offset == offset ? 1 : -1;
    if (tally->offset != offset || !isfinite(value))
        return;
    if (tally->value_votes == 0)
        tally->value = value;
    tally->value_votes += tally->value == value ? 1 : -1;
}

static int64_t sampled_row(const struct csr *a, int64_t sample, int64_t samples)
{
    return samples == a->rows ? sample : (int64_t)(scramble(sample + 1) % a->rows);
}

static void measure_shares(const struct csr *a, int64_t samples, struct diagonals *found)
{
    int64_t entries = 0;
    found->share = found->constant_share = 0;
    for (int64_t sample = 0; sample < samples && found->count > 0; sample++) {
        int64_t row = sampled_row(a, sample, samples);
        entries += csr_length(a, row);
        for (int64_t i = 0; i < min64(csr_length(a, row), TABLE_PLACES); i++) {
            int index = diagonals_index(found, csr_col(a, csr_start(a, row) + i) - row);
            found->share += index >= 0;
            found->constant_share +=
                index >= 0 && found->values[index] == csr_value(a, csr_start(a, row) + i);
        }
    }
    found->share /= (double)max64(entries, 1);
    found->constant_share /= (double)max64(entries, 1);
}

bool diagonals_find_main(const struct csr *a, int64_t sample_entries, struct arena *scratch,
                         struct diagonals *found)
{
    /* Below this fill, a diagonal's zeros outweigh the indices that it saves. */
    static const double least_fill = 0.5;
    struct tally *tallies = arena_alloc(scratch, TABLE_PLACES, sizeof *tallies);
    if (!tallies)
        return false;
    int64_t samples = min64(a->rows, max64(32, sample_entries / (a->nnz / max64(a->rows, 1) + 1)));
    for (int64_t sample = 0; sample < samples; sample++) {
        int64_t row = sampled_row(a, sample, samples);
        for (int64_t i = 0; i < min64(csr_length(a, row), TABLE_PLACES); i++) {
            int64_t offset = csr_col(a, csr_start(a, row) + i) - row;
            /* Offsets near each other never collide; those a multiple of a power of two apart rarely do. */
            uint64_t place = (uint64_t)offset + scramble((uint64_t)offset / TABLE_PLACES);
            vote(&tallies[place % TABLE_PLACES], offset, csr_value(a, csr_start(a, row) + i));
        }
    }
    found->count = 0;
    for (int place = 0; place < TABLE_PLACES && found->count < MANY_DIAGONALS - 1; place++)
        if (tallies[place].offset_votes > least_fill * (double)samples)
            insert(found, tallies[place].offset, tallies[place].value);
    measure_shares(a, samples, found);
    return true;
}
