/* The jobs that run one task on one uploaded matrix, and keep its result. */
#ifndef SPMV_DAEMON_JOBS_MATRIX_JOB_H
#define SPMV_DAEMON_JOBS_MATRIX_JOB_H

#include "daemon/jobs/run.h"

/* For a kind's `prepare`, once it has checked the request: the settings are the request's own members. */
bool matrix_job_prepare(const json_t *request, struct job *job, double seconds_planned, struct error *error);

/* The task gets the upload's "reading" and the members of `more`, which is taken over. Any news
 * from it is {"share_done"}. Returns its result, or NULL. */
json_t *matrix_job_run(struct job_run *run, const char *task, json_t *more, struct error *error);

#endif
