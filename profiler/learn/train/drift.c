/* Tukey's median polish, with a running median over time in place of the columns. */
#include "profiler/learn/train/drift.h"

#include "profiler/core/measure/quantile.h"

#include <math.h>

enum { REACH = 3, SWEEPS = 10 };

static double lane_median(const struct turn *turns, int count, int lane)
{
    double seconds[ROUNDS_MAX];
    int rounds = 0;
    for (int i = 0; i < count; i++)
        if (turns[i].lane == lane)
            seconds[rounds++] = turns[i].seconds * exp(-turns[i].log_drift);
    return median_of(seconds, rounds);
}

static double drift_around(const struct turn *turns, int count, int turn, const double *lane_seconds)
{
    double excesses[2 * REACH + 1];
    int near = 0;
    for (int i = turn > REACH ? turn - REACH : 0; i <= turn + REACH && i < count; i++)
        excesses[near++] = log(turns[i].seconds / lane_seconds[turns[i].lane]);
    return median_of(excesses, near);
}

void drift_remove(struct turn *turns, int lanes, int rounds, double *lane_seconds)
{
    int count = lanes * rounds;
    for (int sweep = 0; sweep <= SWEEPS; sweep++) {
        for (int i = 0; i < count; i++)
            turns[i].log_drift = sweep > 0 ? drift_around(turns, count, i, lane_seconds) : 0;
        for (int lane = 0; lane < lanes; lane++)
            lane_seconds[lane] = lane_median(turns, count, lane);
    }
}
