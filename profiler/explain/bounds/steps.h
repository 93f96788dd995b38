/* The steps of measuring and estimating the bounds. */
#ifndef SPMV_PROFILER_EXPLAIN_BOUNDS_STEPS_H
#define SPMV_PROFILER_EXPLAIN_BOUNDS_STEPS_H

#include "profiler/core/measure/timing.h"
#include "profiler/explain/bounds/bounds.h"

/* Of one multiply, or of the loop that stands in for it. */
struct bound_times {
    double csr_seconds, stream_seconds, regular_seconds, direct_seconds;
};

/* Fills in all that needs no time. Fails only for lack of memory. */
bool evidence_gather(struct bounds_evidence *evidence, const struct csr *a, int threads, struct error *error);

/* Once the parts have their times. Sets the evidence's bandwidth. */
struct bounds evidence_conclude(struct bounds_evidence *evidence, struct bound_times times);

/* The two micro-benchmarks that are not csr/plain. Both time as timing_measure does, on a matrix that has
 * entries, and leave rubbish in y. */

/* For P_CMP: csr/plain's loop, reading the row's own entry of x and no column index. */
double direct_measure(const struct csr *a, int threads, const struct workbench *workbench, double seconds);

/* For P_MB: reading the CSR arrays and `x_elements` of x side by side and writing y, a byte of each cache
 * line, in equal shares. */
double traffic_measure(const struct csr *a, int64_t x_elements, int threads,
                       const struct workbench *workbench, double seconds);

/* The column that stands in for all of a row's. */
static inline int64_t own_column(const struct csr *a, int64_t row)
{
    return row < a->cols ? row : a->cols - 1;
}

#endif
