/* Tukey's median polish, with a running median over time in place of the columns. */
#include "profiler/core/measure/drift.h"

#include "profiler/core/measure/quantile.h"

enum { REACH = 3, SWEEPS = 10 };

static double kernel_median(const struct turn *turns, int count, int kernel)
{
    double log_seconds[ROUNDS_MAX];
    int rounds = 0;
    for (int i = 0; i < count; i++)
        if (turns[i].kernel == kernel)
            log_seconds[rounds++] = turns[i].log_seconds - turns[i].log_drift;
    return median_of(log_seconds, rounds);
}

static double median_excess(const struct turn *turns, int count, int first, int last,
                            const double *log_seconds)
{
    double excesses[2 * REACH + 1];
    int near = 0;
    for (int i = first > 0 ? first : 0; i <= last && i < count; i++)
        excesses[near++] = turns[i].log_seconds - log_seconds[turns[i].kernel];
    return median_of(excesses, near);
}

void drift_remove(struct turn *turns, int kernels, int rounds, double *log_seconds)
{
    /* A pair's turns are corrected by their own round alone. One sweep then gives the median of its ratios.
     */
    int count = kernels * rounds, sweeps = kernels == 2 ? 1 : SWEEPS;
    for (int sweep = 0; sweep <= sweeps; sweep++) {
        for (int i = 0; i < count; i++) {
            int first = kernels == 2 ? i - i % 2 : i - REACH, last = kernels == 2 ? first + 1 : i + REACH;
            turns[i].log_drift = sweep > 0 ? median_excess(turns, count, first, last, log_seconds) : 0;
        }
        for (int kernel = 0; kernel < kernels; kernel++)
            log_seconds[kernel] = kernel_median(turns, count, kernel);
    }
}
