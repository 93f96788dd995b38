/* A shared machine changes speed by tens of per cent from one moment to the next, for all kernels alike. */
#ifndef SPMV_PROFILER_CORE_MEASURE_DRIFT_H
#define SPMV_PROFILER_CORE_MEASURE_DRIFT_H

enum { ROUNDS_MAX = 15 };

struct turn {
    int kernel;
    double log_seconds;
    double log_drift; /* found by drift_remove */
};

/* The turns are in the order of time, and each kernel has one in each round. Gives each kernel's median time,
 * once every turn is corrected by how slow the turns around it were. */
void drift_remove(struct turn *turns, int kernels, int rounds, double *log_seconds);

#endif
