/* How long one step takes when each depends on the last. Both report the best of several short rounds. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_LATENCY_H
#define SPMV_PROFILER_MACHINE_PROBE_LATENCY_H

#include "kernels/base/error.h"

#include <stdint.h>

/* An integer addition, which is one cycle on every processor of interest. */
double latency_of_addition(double seconds);

/* A load from anywhere in a thread's part of a working set, while the other threads load from theirs. */
bool latency_of_load(int64_t working_set_bytes, int threads, double seconds, double *latency_seconds,
                     struct error *error);

#endif
