/* The one way to time kernels against each other. As many as fit in memory make a group, and take turns for
 * some rounds, since a machine's speed drifts. One kernel, the pacer, runs in every group and ties them
 * together. */
#ifndef SPMV_PROFILER_CORE_MEASURE_RACE_H
#define SPMV_PROFILER_CORE_MEASURE_RACE_H

#include "profiler/core/cost/request.h"
#include "profiler/core/measure/timing.h"

struct race {
    const struct request *request;
    struct workbench *workbench;
    struct budget *budget; /* for the kernels; may be NULL */
    int64_t memory_bytes;  /* a group is full once it holds a third of this */
    struct kernel *pacer;  /* the caller's, if it has been converted already */

    int rounds;
    int extra_rounds;    /* while there is time, and some kernel is too close to the pacer to call */
    double turn_seconds; /* 0: as long as suits each kernel */
    double deadline;     /* by clock_seconds; after it only the pacer and one more kernel are converted */
    bool checks;         /* each kernel's result, against the operation's reference */
    int quiet_cpus;      /* unless 0, the node's CPUs: what is timed while it is busy is done again */

    /* These may be NULL. */
    struct error *refusals; /* for each timing, why it has no kernel */
    void (*progress)(void *context, int done, const struct variant *current);
    /* Is shown each kernel once its group is timed. Returns whether it takes the kernel over. */
    bool (*finish)(void *context, int timing, struct kernel *kernel);
    void *context;
};

enum measured {
    MEASURED,
    MEASURED_NOTHING, /* the node stayed busy, or memory was short; the error says which */
    MEASURED_WRONG,   /* a kernel gave a wrong result; the error names it */
};

/* Each timing arrives with its variant and threads, and gets the rest. Its seconds stay 0 if the kernel does
 * not apply, does not fit or came too late. The first is the pacer's: if that has seconds already, they stay
 * and set the scale of the others. */
enum measured race_run(const struct race *race, struct timing *timings, int count, struct error *error);

#endif
