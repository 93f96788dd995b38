/* Patterns, built in parallel from a function that lists one row. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_PATTERN_H
#define SPMV_PROFILER_MATRICES_GENERATE_PATTERN_H

#include "kernels/base/error.h"

#include <stdint.h>

/* Rows are sorted and without duplicates. */
struct pattern {
    int64_t rows, cols;
    int32_t *row_ptr, *col_idx;
    bool symmetric; /* known to be */
};

struct listing {
    int32_t *cols;
    int64_t count, capacity;
    bool failed;
};

bool listing_grow(struct listing *listing);

static inline void listing_add(struct listing *listing, int64_t col)
{
    if (listing->count < listing->capacity || listing_grow(listing))
        listing->cols[listing->count++] = (int32_t)col;
}

/* Adds the columns of a row, in any order and perhaps repeated. Several threads call it at once. */
typedef void row_lister(const void *context, int64_t row, struct listing *listing);

/* The caller sets the shape. On failure, here and below, the pattern can still be freed. */
bool pattern_build(struct pattern *pattern, row_lister *list, const void *context, struct error *error);

/* Replaces the pattern by one of the shape `next`, whose rows may read the old one. */
bool pattern_rebuild(struct pattern *pattern, struct pattern next, row_lister *list, const void *context,
                     struct error *error);

bool pattern_transpose(struct pattern *transposed, const struct pattern *pattern, struct error *error);

/* Adds its transpose to a square pattern. */
bool pattern_mirror(struct pattern *pattern, struct error *error);

void pattern_free(struct pattern *pattern);

static inline int64_t pattern_entries(const struct pattern *pattern)
{
    return pattern->row_ptr[pattern->rows];
}

/* The threads for a pass over so many items. */
int generator_team(int64_t items);

static inline bool generator_out_of_memory(struct error *error)
{
    return FAIL(error, ERROR_NO_MEMORY, "out of memory; ask for fewer entries");
}

#endif
