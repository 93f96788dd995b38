/* The operations that are timed. Each has a table in the report. */
#ifndef SPMV_TESTS_BENCH_EXERCISE_H
#define SPMV_TESTS_BENCH_EXERCISE_H

#include "kernels/base/csr.h"

enum { EXPECTED_CALLS = 100000, EXERCISE_COUNT = 12, MANY_VECTORS = 8 };

/* Only one of the fields after `all_peers` is set, so that a table shows the effect of one thing. */
struct exercise {
    const char *name;
    const char *title;
    bool all_peers; /* else only optimised MKL, or plain CSR in its absence */
    enum value_type value_type;
    bool transposed;
    enum { ONE_VECTOR, VECTORS_BY_ROWS, VECTORS_BY_COLUMNS } vectors;
    bool reproducible; /* asked of this library alone */
    bool updates;      /* the plan is told that values will change, and updating them is timed too */
    int job_calls;     /* not 0: what counts is set-up and this many products together */
};

extern const struct exercise exercises[EXERCISE_COUNT];

static inline bool shows_bandwidth(const struct exercise *exercise)
{
    return exercise->all_peers && !exercise->job_calls;
}

static inline int exercise_calls(const struct exercise *exercise)
{
    return exercise->job_calls ? exercise->job_calls : EXPECTED_CALLS;
}

static inline int exercise_vectors(const struct exercise *exercise)
{
    return exercise->vectors == ONE_VECTOR ? 1 : MANY_VECTORS;
}

#endif
