/* Decides which run each entry of a strip joins. */
#ifndef SPMV_KERNELS_FAMILIES_RUNS_CLASSIFY_H
#define SPMV_KERNELS_FAMILIES_RUNS_CLASSIFY_H

#include "kernels/families/runs/runs.h"

/* A walk down the sorted rows of a strip, a column or a diagonal at a time. */
struct strip_walk {
    const struct csr *a;
    const uint8_t *kinds; /* of the strip's entries; NULL visits them all */
    enum run_kind kind;
    int64_t first_entry;
    int64_t next[LANES], end[LANES];
    int32_t key[LANES]; /* the column of each row's next entry, less its lane on a diagonal */
};

struct run {
    int32_t col;
    unsigned mask;
    int length;
    int64_t entries[LANES]; /* of the lanes in the mask */
};

struct strip_walk strip_walk_start(const struct csr *a, int64_t first_row, enum run_kind kind,
                                   const uint8_t *kinds);

/* Returns false at the end. */
bool strip_walk_next(struct strip_walk *walk, struct run *run);

/* The fewest entries that are worth a run: more if it drags LANES values along. */
static inline int shortest_run(bool with_values)
{
    return with_values ? 4 : 3;
}

struct run_count {
    int64_t runs, entries;
};

/* Fills `kinds` with an enum run_kind for each entry of the strip. */
struct run_count strip_classify(const struct csr *a, int64_t first_row, int shortest, uint8_t *kinds);

#endif
