/* A shared machine changes speed by tens of per cent from one moment to the next, for all kernels alike. */
#ifndef SPMV_PROFILER_LEARN_TRAIN_DRIFT_H
#define SPMV_PROFILER_LEARN_TRAIN_DRIFT_H

enum { ROUNDS_MAX = 15 };

struct turn {
    int lane;
    double seconds;
    double log_drift; /* found by drift_remove */
};

/* The turns are in the order of time, and each lane has one in each round. Gives each lane's median time,
 * once every turn is corrected by how slow the turns around it were. */
void drift_remove(struct turn *turns, int lanes, int rounds, double *lane_seconds);

#endif
