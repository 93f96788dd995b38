#include "kernels/families/runs/classify.h"

static void find_next(struct strip_walk *walk, int lane)
{
    int64_t entry = walk->next[lane];
    while (walk->kinds && entry < walk->end[lane] && walk->kinds[entry - walk->first_entry] != walk->kind)
        entry++;
    walk->next[lane] = entry;
    int shift = walk->kind == IN_DIAGONAL_RUN ? lane : 0;
    walk->key[lane] = entry < walk->end[lane] ? (int32_t)csr_col(walk->a, entry) - shift : INT32_MAX;
}

struct strip_walk strip_walk_start(const struct csr *a, int64_t first_row, enum run_kind kind,
                                   const uint8_t *kinds)
{
    struct strip_walk walk = {.a = a, .kinds = kinds, .kind = kind, .first_entry = csr_start(a, first_row)};
    for (int lane = 0; lane < LANES; lane++) {
        walk.next[lane] = csr_start(a, min64(first_row + lane, a->rows));
        walk.end[lane] = csr_start(a, min64(first_row + lane + 1, a->rows));
        find_next(&walk, lane);
    }
    return walk;
}

bool strip_walk_next(struct strip_walk *walk, struct run *run)
{
    int32_t least = INT32_MAX;
    for (int lane = 0; lane < LANES; lane++)
        least = walk->key[lane] < least ? walk->key[lane] : least;
    if (least == INT32_MAX)
        return false;
    unsigned mask = 0;
    for (int lane = 0; lane < LANES; lane++)
        mask |= (unsigned)(walk->key[lane] == least) << lane;
    run->col = least;
    run->mask = mask;
    for (run->length = 0; mask != 0; mask &= mask - 1) {
        int lane = __builtin_ctz(mask);
        run->entries[run->length++] = walk->next[lane]++;
        find_next(walk, lane);
    }
    return true;
}

static void mark(uint8_t *kinds, int64_t first_entry, const struct run *run, int kind)
{
    for (int i = 0; i < run->length; i++)
        kinds[run->entries[i] - first_entry] = (uint8_t)kind;
}

static void count(struct run_count *size, const struct run *run)
{
    size->runs++;
    size->entries += run->length;
}

struct run_count strip_classify(const struct csr *a, int64_t first_row, int shortest, uint8_t *kinds)
{
    /* Each entry first notes the length of its column's run, and then joins its diagonal's if that is longer.
     */
    struct run_count size = {0};
    struct run run;
    struct strip_walk walk = strip_walk_start(a, first_row, IN_COLUMN_RUN, NULL);
    while (strip_walk_next(&walk, &run))
        mark(kinds, walk.first_entry, &run, run.length);
    walk = strip_walk_start(a, first_row, IN_DIAGONAL_RUN, NULL);
    while (strip_walk_next(&walk, &run)) {
        int column_lengths = 0;
        for (int i = 0; i < run.length; i++)
            column_lengths += kinds[run.entries[i] - walk.first_entry];
        bool longer = run.length >= shortest && run.length * run.length > column_lengths;
        mark(kinds, walk.first_entry, &run, longer ? IN_DIAGONAL_RUN : IN_COLUMN_RUN);
        if (longer)
            count(&size, &run);
    }
    walk = strip_walk_start(a, first_row, IN_COLUMN_RUN, kinds);
    while (strip_walk_next(&walk, &run)) {
        if (run.length < shortest)
            mark(kinds, walk.first_entry, &run, IN_NO_RUN);
        else
            count(&size, &run);
    }
    return size;
}
