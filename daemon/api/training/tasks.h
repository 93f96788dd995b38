/* The tasks of training. Those that measure take "machine", "seed" and "sampling_seconds", and give a finding
 * for each matrix: {"sample"}, or an error with "wrong" if it yielded none. */
#ifndef SPMV_DAEMON_API_TRAINING_TASKS_H
#define SPMV_DAEMON_API_TRAINING_TASKS_H

#include "daemon/workers/task.h"

/* Measures the matrix file on standard input. The result is its finding. */
task_body task_measure_upload;

/* Measures from "index" on, until it is killed. Each finding is news, after which it waits for the event on
 * standard input: so the daemon's own work on a sample never overlaps a timing. */
task_body task_measure_generated;

/* Standard input holds the prior and the incumbent, or null for each, and then a sample a line. It may take
 * about "seconds". The news is {"share_done"}, and the result is the stored model. */
task_body task_fit;

#endif
