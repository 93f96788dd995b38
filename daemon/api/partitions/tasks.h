/* The tasks that prepare a record of the catalogue. Each writes the part numbers to the output, in gzip, and
 * returns the partition's summary with "file_bytes". */
#ifndef SPMV_DAEMON_API_PARTITIONS_TASKS_H
#define SPMV_DAEMON_API_PARTITIONS_TASKS_H

#include "daemon/workers/task.h"

task_body task_partition;       /* of the matrix on standard input; adds "warnings" */
task_body task_check_partition; /* reads a summary in JSON, and then the part numbers */

#endif
