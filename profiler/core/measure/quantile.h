/* Order statistics. */
#ifndef SPMV_PROFILER_CORE_MEASURE_QUANTILE_H
#define SPMV_PROFILER_CORE_MEASURE_QUANTILE_H

/* The value that `share` of them are below, by interpolation. Sorts them. NaN if there are none. */
double quantile_of(double *values, int count, double share);

static inline double median_of(double *values, int count)
{
    return quantile_of(values, count, 0.5);
}

#endif
