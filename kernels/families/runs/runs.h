/* runs finds, in each strip of LANES consecutive rows, entries that line up: down a diagonal, so that x is
 * one contiguous load, or down a column, so that x is one broadcast. That catches local stencils, blocks of
 * mixed sizes and blocks with holes.
 *
 * A run is a column and a mask of the rows that take part. It has a slot for each lane: spreading packed
 * values in a register takes longer than the gather that it would save. A strip has its diagonal runs first.
 * Entries that line up with too few others are a sliced remainder. */
#ifndef SPMV_KERNELS_FAMILIES_RUNS_RUNS_H
#define SPMV_KERNELS_FAMILIES_RUNS_RUNS_H

#include "kernels/catalog/family.h"

enum run_kind { IN_NO_RUN, IN_DIAGONAL_RUN, IN_COLUMN_RUN };

/* How far ahead x is prefetched. The array of columns is this much longer than the runs. */
enum { RUNS_AHEAD = 64 };

struct strip {
    uint32_t diagonal_runs;
    uint32_t column_runs : 31;
    uint32_t overhangs : 1; /* some diagonal has a lane outside the matrix */
};

struct runs {
    bool prefetch;
    bool bypass;
    const int64_t *parts;
    int64_t *first_runs; /* of each part, and then the end */
    struct strip *strips;
    int32_t *cols; /* of a diagonal run: where it crosses the strip's first row, perhaps outside the matrix */
    uint8_t *masks;
    struct values values;
};

DECLARE_TASK(runs_task);

bool runs_convert(struct conversion *conversion);

#endif
