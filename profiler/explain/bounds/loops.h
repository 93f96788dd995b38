/* The two micro-benchmarks that are not csr/plain. Both time as timing_measure does, on a matrix that has
 * entries, and leave rubbish in y. */
#ifndef SPMV_PROFILER_EXPLAIN_BOUNDS_LOOPS_H
#define SPMV_PROFILER_EXPLAIN_BOUNDS_LOOPS_H

#include "profiler/core/measure/timing.h"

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
