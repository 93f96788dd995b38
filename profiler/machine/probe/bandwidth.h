/* How fast this machine can read. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_BANDWIDTH_H
#define SPMV_PROFILER_MACHINE_PROBE_BANDWIDTH_H

#include "kernels/base/error.h"

#include <stdint.h>

/* The best rate seen in about `seconds`, with `threads` OpenMP threads each reading its own part of
 * `working_set_bytes` over and over with the widest loads that the processor has. Threads run where OpenMP
 * puts them. Fails only for lack of memory. */
bool bandwidth_measure(int64_t working_set_bytes, int threads, double seconds, double *bytes_per_second,
                       struct error *error);

#endif
