/* The tasks that no one area owns. */
#ifndef SPMV_DAEMON_SERVICE_TASKS_H
#define SPMV_DAEMON_SERVICE_TASKS_H

#include "daemon/workers/matrix_task.h"

/* "probe" measures the machine. "describe" gives what `spmv info --json` prints, with "warnings". */
extern const struct task_kind shared_tasks[];

#endif
