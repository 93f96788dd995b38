/* Long work. One job runs at a time, on a thread that lives only as long, and its record in the database is
 * all that others see of it. */
#ifndef SPMV_DAEMON_JOBS_JOBS_H
#define SPMV_DAEMON_JOBS_JOBS_H

#include "store/database/tables/jobs.h"

#include <pthread.h>
#include <stdatomic.h>

struct service;

struct jobs {
    pthread_mutex_t changing; /* one start or cancellation at a time; guards the next three */
    pthread_t thread;
    bool has_thread;
    int cancel_event;

    pthread_mutex_t saving;     /* keeps the record and the next two in step */
    _Atomic int64_t running_id; /* 0 for none */
    double saved_at;            /* a time of clock_seconds */
};

void jobs_open(struct jobs *jobs);
void jobs_close(struct jobs *jobs);

/* Whether the settings and results of such a job are for its owner alone. */
bool jobs_kind_is_private(const char *name);

/* The id of the job that is running, or 0. */
int64_t jobs_running(struct jobs *jobs);

/* These three fail with ERROR_INVALID for a bad request, and with ERROR_NOT_APPLICABLE for one that the state
 * of the jobs rules out. Cancelling returns when the job has stopped. */
bool jobs_start(struct service *service, uid_t user, const json_t *request, int64_t *id, struct error *error);
bool jobs_resume(struct service *service, int64_t id, struct error *error);
bool jobs_cancel(struct service *service, int64_t id, struct error *error);

/* As database_load_job, with the time spent brought up to this moment. */
bool jobs_look(struct service *service, int64_t id, struct job *job, struct error *error);

/* At the daemon's start: goes on with a job that its last stop interrupted. */
void jobs_go_on(struct service *service);

/* After workers_stop: waits until the job has saved its place. */
void jobs_wait(struct service *service);

/* A job that can be resumed still has its files. Removes those of the matrices that have been forgotten. */
void jobs_release_forgotten(struct service *service);

#endif
