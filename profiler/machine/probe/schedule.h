/* What a probe measures on: its working sets and teams. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_SCHEDULE_H
#define SPMV_PROFILER_MACHINE_PROBE_SCHEDULE_H

#include "profiler/machine/twin/curves.h"

/* What `threads` threads spread over the machine have of a cache between them. */
double schedule_capacity_bytes(const struct machine *machine, int level, int threads);

/* Well beyond the level before, and well within this one; at most `most_bytes`. */
int64_t schedule_working_set_bytes(const struct machine *machine, int level, int threads, int64_t most_bytes);

/* Sets out the points: teams that double up to `threads`, with one of a thread to each of the `cores`, and
 * working sets that grow by halves and thirds up to `largest_bytes`. */
void schedule_curves(struct curves *curves, int threads, int cores, int64_t largest_bytes);

#endif
