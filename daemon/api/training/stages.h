/* The two stages of a training job. */
#ifndef SPMV_DAEMON_API_TRAINING_STAGES_H
#define SPMV_DAEMON_API_TRAINING_STAGES_H

#include "daemon/jobs/run.h"

/* Measures the uploads, then generated matrices, until the job has spent `seconds`. */
bool training_measure(struct job_run *run, double seconds, struct error *error);

/* Fits a model to all the machine's samples in about `seconds`, keeps it, and serves it if it is better. */
bool training_fit(struct job_run *run, double seconds, struct error *error);

#endif
