/* A job as its own thread sees it, from a start or a resumption to the next stop. */
#ifndef SPMV_DAEMON_JOBS_STINT_H
#define SPMV_DAEMON_JOBS_STINT_H

#include "daemon/service.h"

struct stint {
    struct service *service;
    struct job job;
    double origin; /* the time of clock_seconds at which the job would have begun, had it never stopped */
    int crashes;
    bool stopped; /* by cancellation, or by the daemon's end */
    bool ended;   /* the next save is its last */
};

/* A new kind of job is one of these, and a row of the table in jobs.c. */
struct job_kind {
    const char *name;
    const char *const *members; /* of a request, besides "kind" and "uploads"; ends with NULL, or is NULL */
    bool is_private;            /* its results describe a matrix, and so are shown to its owner alone */
    /* Checks the request and the job's uploads, and fills in its settings, results, phase and planned time.
     */
    bool (*prepare)(const json_t *request, struct job *job, struct error *error);
    /* Goes on from wherever the job's results say that it is. */
    bool (*run)(struct stint *stint, struct error *error);
};

double stint_seconds_spent(const struct stint *stint);

/* Writes the job as it stands, with its time and progress brought up to date. */
bool stint_save(struct stint *stint, struct error *error);

/* Saves the job in a new phase. */
bool stint_enter(struct stint *stint, const char *phase, struct error *error);

/* Goes to the log, and from the next save to the job's owner. */
void stint_warn(struct stint *stint, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same as "NAME WHAT: CAUSE", but the log, which others read, does not get the name. */
void stint_warn_of_upload(struct stint *stint, const char *name, const char *what, const char *cause);

/* False if the job is being stopped, which its next worker will then find. */
bool stint_pause(const struct stint *stint, double seconds);

/* Runs a worker under the daemon's caps, until it ends or the job is stopped. Takes over `arguments`. */
enum outcome stint_work(struct stint *stint, const char *task, json_t *arguments, int input,
                        struct supervision supervision, json_t **result, struct error *error);

/* Whether the job can go on after its worker was lost while `doing` something: it can after a crash, but not
 * after several, nor after any other failure. `error` holds the worker's cause, and then the job's. */
bool stint_survive(struct stint *stint, enum outcome outcome, const char *doing, struct error *error);

#endif
