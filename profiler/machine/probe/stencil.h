/* A baseline in the manner of HPCG: its 27-point matrix and preconditioned conjugate gradients, without the
 * multigrid levels. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_STENCIL_H
#define SPMV_PROFILER_MACHINE_PROBE_STENCIL_H

#include "profiler/machine/twin/curves.h"

/* On the cube that takes about `working_set_bytes`, for about `seconds` but at most 50 iterations. Fails if
 * the iterations do not bring the solution closer. */
bool stencil_measure(int64_t working_set_bytes, int threads, double seconds,
                     struct stencil_baseline *baseline, struct error *error);

#endif
