/* Follows a program's events and the machine's energy over time, in bounded memory. */
#ifndef SPMV_PROFILER_MACHINE_MONITOR_RECORDER_H
#define SPMV_PROFILER_MACHINE_MONITOR_RECORDER_H

#include "profiler/machine/counters/counter.h"
#include "profiler/machine/counters/energy.h"
#include "profiler/machine/monitor/observation.h"

/* Totals since the start. */
struct snapshot {
    double seconds;
    struct quantity joules;
    struct tally tallies[OBSERVED_EVENTS_MAX];
};

struct recorder {
    int event_count;
    struct counter counters[OBSERVED_EVENTS_MAX];
    struct energy_meter meter;
    double interval_seconds; /* doubles whenever the snapshots run out, and every other one is dropped */
    int snapshot_count;
    struct snapshot snapshots[INTERVALS_MAX];
};

/* For a child that has yet to exec. Times count from this call. */
void recorder_open(struct recorder *recorder, const struct event *events, int event_count, pid_t child,
                   double interval_seconds);

/* Takes a snapshot if one is due. Returns how many seconds may pass before the next call. */
double recorder_poll(struct recorder *recorder, double seconds);

/* Fills in the counts, the energy and the intervals, and closes the counters. */
void recorder_finish(struct recorder *recorder, double seconds, struct observation *observation);

#endif
