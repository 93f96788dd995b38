/* The task that generates an example. */
#ifndef SPMV_DAEMON_API_DASHBOARD_EXAMPLE_H
#define SPMV_DAEMON_API_DASHBOARD_EXAMPLE_H

#include "daemon/workers/task.h"

/* Writes a file of the one that "example" names to the output. */
task_body task_example;

#endif
