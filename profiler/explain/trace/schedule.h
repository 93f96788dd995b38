/* Plays a kernel's team on one thread. Tasks run one after another, each as the member that
 * kernels/run/program.c would give it to, and each member has a clock that counts its accesses. */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_SCHEDULE_H
#define SPMV_PROFILER_EXPLAIN_TRACE_SCHEDULE_H

#include "kernels/run/program.h"
#include "profiler/explain/trace/record.h"

struct traced_task {
    task_function *portable, *traced;
};

/* Written by the build, from what the templates define. Ends with NULLs. */
extern const struct traced_task traced_tasks[];

/* Records y = A x by a program of portable tasks. */
bool schedule_multiply(const struct program *program, const void *x, void *y, struct recording *recording,
                       struct error *error);

#endif
