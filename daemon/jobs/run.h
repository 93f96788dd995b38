/* What a job does on its own thread. */
#ifndef SPMV_DAEMON_JOBS_RUN_H
#define SPMV_DAEMON_JOBS_RUN_H

#include "daemon/jobs/jobs.h"

double job_run_seconds_spent(const struct job_run *run);

/* Writes the job as it stands, with its time and progress brought up to date. */
bool job_run_save(struct job_run *run, struct error *error);

/* Saves the job in a new phase. */
bool job_run_enter(struct job_run *run, const char *phase, struct error *error);

/* Goes to the log, and from the next save to the job's owner. */
void job_run_warn(struct job_run *run, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same as "NAME WHAT: CAUSE", but the log, which others read, does not get the name. */
void job_run_warn_of_upload(struct job_run *run, const char *name, const char *what, const char *cause);

/* False if the job is being stopped, which its next worker will then find. */
bool job_run_pause(const struct job_run *run, double seconds);

/* Runs a worker under the daemon's caps, until it ends or the job is stopped. Takes over `arguments`. */
enum outcome job_run_work(struct job_run *run, const char *task, json_t *arguments, int input,
                          struct supervision supervision, json_t **result, struct error *error);

/* The same with one of the job's uploads as the input, and its "reading" among the arguments. */
enum outcome job_run_work_on(struct job_run *run, const char *task, json_t *arguments, const json_t *upload,
                             struct supervision supervision, json_t **result, struct error *error);

/* Whether the job can go on after its worker was lost while `doing` something: it can after a crash, but not
 * after several, nor after any other failure. `error` holds the worker's cause, and then the job's. */
bool job_run_survive(struct job_run *run, enum outcome outcome, const char *doing, struct error *error);

#endif
