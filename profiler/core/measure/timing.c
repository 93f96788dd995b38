#include "profiler/core/measure/timing.h"

#include <math.h>
#include <time.h>

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

struct kernel *timing_create_kernel(const struct csr *a, const struct variant *variant,
                                    const struct problem *problem, struct budget *budget,
                                    struct timing *timing, struct error *error)
{
    double start = clock_seconds();
    struct kernel *kernel = kernel_create(a, variant, problem, budget, error);
    *timing = (struct timing){.variant = *variant,
                              .revision = variant_revision(variant),
                              .threads = problem->threads,
                              .setup_seconds = clock_seconds() - start,
                              .extra_bytes = kernel ? kernel->held_bytes : 0};
    return kernel;
}

static double time_batch(struct kernel *kernel, const struct workbench *workbench, int64_t calls)
{
    double start = clock_seconds();
    for (int64_t call = 0; call < calls; call++)
        kernel_apply(kernel, workbench->operands);
    return fmax(1e-9, (clock_seconds() - start) / (double)calls / workbench->call_share);
}

double timing_measure_once(struct kernel *kernel, const struct workbench *workbench)
{
    return time_batch(kernel, workbench, 1);
}

double timing_measure(struct kernel *kernel, const struct workbench *workbench, double seconds)
{
    /* Other work on the machine only ever adds time, and so do cold caches: the least is the best guide. */
    enum { FEWEST_BATCHES = 3, BATCHES = 8 };
    double deadline = clock_seconds() + seconds;
    double best = time_batch(kernel, workbench, 1);
    for (int batch = 1; batch < FEWEST_BATCHES || clock_seconds() < deadline; batch++)
        best = fmin(best,
                    time_batch(kernel, workbench,
                               (int64_t)fmin(1000, 1 + seconds / BATCHES / (best * workbench->call_share))));
    return best;
}
