/* How the planner reaches a daemon without knowing about sockets. */
#ifndef SPMV_PROFILER_CORE_PLAN_ADVISOR_H
#define SPMV_PROFILER_CORE_PLAN_ADVISOR_H

#include "profiler/core/cost/advice.h"

struct advisor {
    /* False if there was no valid answer in time; the planner then ranks by itself. */
    bool (*ask)(void *context, const struct request *request, struct advice *advice);
    /* Called after trials, and only if `ask` succeeded. Failure is of no consequence. */
    void (*report)(void *context, const struct request *request, const struct timing *timings, int count);
    void *context;
    /* Whether there is anyone to ask, and so a use for a fingerprint. NULL means that there is. */
    bool (*is_present)(void *context);
};

#endif
