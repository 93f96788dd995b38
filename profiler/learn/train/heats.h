/* Times many kernels on one matrix so that their times compare. As many as fit in memory make a *heat*, and
 * take turns for several rounds, since a machine's speed drifts. The baseline runs in every heat and ties
 * them together. */
#ifndef SPMV_PROFILER_LEARN_TRAIN_HEATS_H
#define SPMV_PROFILER_LEARN_TRAIN_HEATS_H

#include "profiler/core/cost/request.h"
#include "profiler/core/measure/timing.h"
#include "profiler/learn/train/sampling.h"

struct heats {
    const struct csr *a;
    const struct request *request;
    int cpus; /* of the machine */
    int64_t memory_bytes;
    int rounds;
    double deadline; /* by clock_seconds; no kernel is converted after it */
};

/* Each timing arrives with its variant and threads, the baseline's first, and gets the rest. Its seconds stay
 * 0 if the kernel does not apply, does not fit or came too late. If the node stays busy through any heat,
 * nothing is measured. */
enum measured heats_run(const struct heats *heats, struct timing *timings, int count, struct error *error);

#endif
