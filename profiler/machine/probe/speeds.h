/* The measurements of how fast this machine computes and reads. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_SPEEDS_H
#define SPMV_PROFILER_MACHINE_PROBE_SPEEDS_H

#include "kernels/base/error.h"
#include "kernels/base/isa.h"
#include "kernels/base/value.h"
#include "profiler/machine/twin/curves.h"

#include <stddef.h>

enum { LINE_BYTES = 64 };

/* Untouched, and on huge pages where the system grants them, so that the caches are measured and not the
 * TLB. Release it with free. */
void *pages_allocate(size_t bytes, struct error *error);

/* The best rate seen in about `seconds`, with each thread working on registers alone. The processor must have
 * `isa`; ISA_PORTABLE is a scalar multiplication and a scalar addition. `type` is a real one. */
double arithmetic_flops_per_second(enum isa isa, enum value_type type, int threads, double seconds);

/* The best rate seen in about `seconds`, with `threads` OpenMP threads each reading its own part of
 * `working_set_bytes` over and over with the widest loads that the processor has. Threads run where OpenMP
 * puts them. Fails only for lack of memory. */
bool bandwidth_measure(int64_t working_set_bytes, int threads, double seconds, double *bytes_per_second,
                       struct error *error);

/* A latency is how long one step takes when each depends on the last, in the best of several short rounds.
 * That of an integer addition is one cycle on every processor of interest. */
double latency_of_addition(double seconds);

/* A load from anywhere in a thread's part of a working set, while the other threads load from theirs. */
bool latency_of_load(int64_t working_set_bytes, int threads, double seconds, double *latency_seconds,
                     struct error *error);

/* McCalpin's STREAM, with ordinary stores: the best rate of each of its four kernels in about `seconds` each,
 * on three arrays of `array_bytes`. Like STREAM, it leaves out the read that a write may cause, and fails if
 * the arrays end up wrong. */
bool stream_measure(int64_t array_bytes, int threads, double seconds,
                    double bytes_per_second[STREAM_KERNEL_COUNT], struct error *error);

/* A baseline in the manner of HPCG: its 27-point matrix and preconditioned conjugate gradients, without the
 * multigrid levels. On the cube that takes about `working_set_bytes`, for about `seconds` but at most 50
 * iterations. Fails if the iterations do not bring the solution closer. */
bool stencil_measure(int64_t working_set_bytes, int threads, double seconds,
                     struct stencil_baseline *baseline, struct error *error);

#endif
