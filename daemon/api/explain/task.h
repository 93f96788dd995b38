/* The task that explains a matrix's speed. */
#ifndef SPMV_DAEMON_API_EXPLAIN_TASK_H
#define SPMV_DAEMON_API_EXPLAIN_TASK_H

#include "daemon/workers/task.h"

/* What the route's query and the job's settings have in common. */
struct explain_options {
    int64_t calls;
    int threads;        /* or 0 */
    const char *kernel; /* borrowed; or NULL */
};

/* Refuses a name that no kernel has, so that nothing is uploaded or started in vain. */
bool explain_options_read(const json_t *json, struct explain_options *options, struct error *error);

/* Its arguments are those options, a "twin", and optionally a "request" with its "advice". With "measure" it
 * returns the explanation. Without, it runs at low priority and relays it. */
task_body task_explain;

#endif
