/* The four kernels of McCalpin's STREAM, with ordinary stores. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_STREAM_H
#define SPMV_PROFILER_MACHINE_PROBE_STREAM_H

#include "profiler/machine/twin/curves.h"

/* The best rate of each kernel in about `seconds` each, on three arrays of `array_bytes`. Like STREAM, it
 * leaves out the read that a write may cause, and fails if the arrays end up wrong. */
bool stream_measure(int64_t array_bytes, int threads, double seconds,
                    double bytes_per_second[STREAM_KERNEL_COUNT], struct error *error);

#endif
