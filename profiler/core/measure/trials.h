/* Trials: kernels take turns to challenge the fastest so far, on the real matrix. */
#ifndef SPMV_PROFILER_CORE_MEASURE_TRIALS_H
#define SPMV_PROFILER_CORE_MEASURE_TRIALS_H

#include "profiler/core/cost/advice.h"

struct trials {
    const struct csr *a;
    const struct request *request;
    struct budget *budget;
    bool exact_threads;
    bool may_use_baseline; /* under a name, it is only the yardstick */

    /* On entry, the leader. On return, the winner. */
    struct kernel *kernel;
    struct timing timing;

    double baseline_seconds;
    bool disturbed; /* see team_was_starved */
    int count;
    struct timing timings[TIMINGS_MAX];
};

/* Whether the expected calls pay for any trials. */
bool trials_are_affordable(const struct request *request, const struct choice *leader);

/* Tries the advice's choices in order, while they stand a chance and the time allows; or, given `everything`,
 * all of those too. Without memory for the vectors it times nothing. */
void trials_run(struct trials *trials, const struct advice *advice, const struct variant *everything,
                int everything_count);

#endif
