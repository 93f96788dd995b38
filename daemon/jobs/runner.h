/* Starts, stops and resumes jobs. */
#ifndef SPMV_DAEMON_JOBS_RUNNER_H
#define SPMV_DAEMON_JOBS_RUNNER_H

#include "daemon/jobs/run.h"

/* Whether the settings and results of such a job are for its owner alone. */
bool jobs_kind_is_private(const struct jobs *jobs, const char *name);

/* The id of the job that is running, or 0. */
int64_t jobs_running(struct jobs *jobs);

/* These three fail with ERROR_INVALID for a bad request, and with ERROR_NOT_APPLICABLE for one that the state
 * of the jobs rules out. Cancelling returns when the job has stopped. */
bool jobs_start(struct jobs *jobs, uid_t user, const json_t *request, int64_t *id, struct error *error);
bool jobs_resume(struct jobs *jobs, int64_t id, struct error *error);
bool jobs_cancel(struct jobs *jobs, int64_t id, struct error *error);

/* As database_load_job, with the time spent brought up to this moment. */
bool jobs_look(struct jobs *jobs, int64_t id, struct job *job, struct error *error);

/* At the daemon's start: goes on with a job that its last stop interrupted. */
void jobs_go_on(struct jobs *jobs);

/* After workers_stop: waits until the job has saved its place. */
void jobs_wait(struct jobs *jobs);

/* A job that can be resumed still has its files. Removes those of the matrices that have been forgotten. */
void jobs_release_forgotten(struct jobs *jobs);

#endif
