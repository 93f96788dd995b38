/* What the full probe measures beyond the cost model's needs. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_CURVES_H
#define SPMV_PROFILER_MACHINE_TWIN_CURVES_H

#include "kernels/base/error.h"
#include "profiler/core/cost/machine.h"

#include <jansson.h>

enum stream_kernel { STREAM_COPY, STREAM_SCALE, STREAM_ADD, STREAM_TRIAD, STREAM_KERNEL_COUNT };

extern const char *const stream_kernel_names[STREAM_KERNEL_COUNT];

enum { TEAM_POINTS_MAX = 16, SIZE_POINTS_MAX = 64 };

struct team_point {
    int threads;
    double bytes_per_second[MEMORY_LEVELS_MAX]; /* read by all the threads together */
    double latency_seconds[MEMORY_LEVELS_MAX];  /* of each thread's loads while the others do the same */
    double stream_bytes_per_second[STREAM_KERNEL_COUNT];
};

struct size_point {
    int64_t working_set_bytes;
    double thread_bytes_per_second;
    double total_bytes_per_second; /* of the largest team, which divides the working set among its threads */
    double latency_seconds;
};

/* HPCG's matrix, in plain CSR. */
struct stencil_baseline {
    int64_t rows, nnz;
    int threads;
    double multiply_flops_per_second;
    double solver_flops_per_second; /* of conjugate gradients with a symmetric Gauss-Seidel preconditioner */
};

/* Zeroed, there are none. */
struct curves {
    int team_count, size_count;
    struct team_point by_threads[TEAM_POINTS_MAX];
    struct size_point by_working_set[SIZE_POINTS_MAX];
    struct stencil_baseline stencil;
};

/* `absence` is the reason to give if there are none. */
json_t *curves_to_json(const struct curves *curves, const struct machine *machine, const char *absence);
bool curves_from_json(const json_t *json, const struct machine *machine, struct curves *curves,
                      struct error *error);

#endif
