/* How fast this machine can multiply and add. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_ARITHMETIC_H
#define SPMV_PROFILER_MACHINE_PROBE_ARITHMETIC_H

#include "kernels/base/isa.h"
#include "kernels/base/value.h"

/* The best rate seen in about `seconds`, with each thread working on registers alone. The processor must have
 * `isa`; ISA_PORTABLE is a scalar multiplication and a scalar addition. `type` is a real one. */
double arithmetic_flops_per_second(enum isa isa, enum value_type type, int threads, double seconds);

#endif
