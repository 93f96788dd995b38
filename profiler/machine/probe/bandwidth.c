#include "kernels/base/isa.h"
#include "profiler/core/measure/timing.h"
#include "profiler/machine/probe/speeds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STREAMS = 4,
    STEP_BYTES = STREAMS * LINE_BYTES,
    ROUND_BYTES = 32 << 20, /* for each thread: enough to dwarf the cost of starting the team */
    ROUNDS_MIN = 4,
};

/* Each step reads STREAMS cache lines that lie `gap_bytes` apart, then moves on by `stride_bytes`. The loads
 * are volatile and feed nothing, so no arithmetic can be the limit. */
struct sweep {
    size_t steps, gap_bytes, stride_bytes;
};

typedef void sweep_function(const char *data, struct sweep sweep);

typedef uint64_t vector16 __attribute__((vector_size(16), may_alias));

static void sweep_by_16(const char *data, struct sweep sweep)
{
    for (size_t step = 0; step < sweep.steps; step++, data += sweep.stride_bytes)
#pragma GCC unroll 16
        for (size_t load = 0; load < STEP_BYTES / 16; load++)
            (void)((const volatile vector16 *)(data + load / 4 * sweep.gap_bytes))[load % 4];
}

#if defined(__x86_64__)
typedef uint64_t vector32 __attribute__((vector_size(32), may_alias));
typedef uint64_t vector64 __attribute__((vector_size(64), may_alias));

__attribute__((target("avx2"))) static void sweep_by_32(const char *data, struct sweep sweep)
{
    for (size_t step = 0; step < sweep.steps; step++, data += sweep.stride_bytes)
#pragma GCC unroll 8
        for (size_t load = 0; load < STEP_BYTES / 32; load++)
            (void)((const volatile vector32 *)(data + load / 2 * sweep.gap_bytes))[load % 2];
}

__attribute__((target("avx512f"))) static void sweep_by_64(const char *data, struct sweep sweep)
{
    for (size_t step = 0; step < sweep.steps; step++, data += sweep.stride_bytes)
#pragma GCC unroll 4
        for (size_t load = 0; load < STEP_BYTES / 64; load++)
            (void)*(const volatile vector64 *)(data + load * sweep.gap_bytes);
}
#endif

static sweep_function *widest_sweep(void)
{
#if defined(__x86_64__)
    if (isa_in(isa_detect(), ISA_AVX512))
        return sweep_by_64;
    if (isa_in(isa_detect(), ISA_AVX2))
        return sweep_by_32;
#endif
    return sweep_by_16;
}

static double round_bytes_per_second(const char *data, size_t part_bytes, int threads, struct sweep sweep)
{
    sweep_function *read = widest_sweep();
    size_t passes = (ROUND_BYTES + part_bytes - 1) / part_bytes;
    double start = clock_seconds();
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int part = 0; part < threads; part++)
        for (size_t pass = 0; pass < passes; pass++)
            read(data + part * part_bytes, sweep);
    return (double)(passes * part_bytes) * threads / (clock_seconds() - start);
}

bool bandwidth_measure(int64_t working_set_bytes, int threads, double seconds, double *bytes_per_second,
                       struct error *error)
{
    /* An odd count keeps the streams out of each other's cache sets. */
    size_t steps = (size_t)(working_set_bytes / threads / STEP_BYTES) | 1;
    size_t part_bytes = steps * STEP_BYTES;
    char *data = pages_allocate(part_bytes * threads, error);
    if (!data)
        return false;
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int part = 0; part < threads; part++)
        memset(data + part * part_bytes, 1, part_bytes);

    /* Caches are fastest with one stream; main memory often needs several to keep its prefetchers busy. */
    const struct sweep sweeps[2] = {{steps, LINE_BYTES, STEP_BYTES}, {steps, steps * LINE_BYTES, LINE_BYTES}};
    double best = 0, end = clock_seconds() + seconds;
    for (int round = 0; round < ROUNDS_MIN || clock_seconds() < end; round++)
        best = fmax(best, round_bytes_per_second(data, part_bytes, threads, sweeps[round % 2]));
    free(data);
    *bytes_per_second = best;
    return true;
}
