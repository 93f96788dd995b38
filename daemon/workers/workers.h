/* Runs tasks in fresh copies of spmvd, so that a crash or a huge matrix costs one request. */
#ifndef SPMV_DAEMON_WORKERS_WORKERS_H
#define SPMV_DAEMON_WORKERS_WORKERS_H

#include "daemon/config/limits.h"
#include "daemon/workers/slots.h"
#include "daemon/workers/spawn.h"
#include "kernels/base/error.h"

#include <jansson.h>

struct workers {
    /* Half of the free memory is divided among the slots, and one worker at a time may have the other. */
    struct slots slots, large_slot;
    int stop_event;  /* readable once the daemon is stopping */
    int abort_event; /* and once it waits for requests no longer */
    struct confinement confinement;
};

/* What a job asks of its worker besides. */
struct supervision {
    int cancel_event; /* readable once the worker is to be stopped; -1 for none */
    double until;     /* the time of clock_seconds at which it is stopped; 0 for none */
    bool bind_threads;
    /* Takes each message that comes before the answer. A failure ends the worker. May be NULL. */
    bool (*hear)(void *context, const json_t *message, struct error *error);
    void *context;
};

enum outcome {
    OUTCOME_DONE,
    OUTCOME_REFUSED,     /* the input is bad */
    OUTCOME_TOO_LARGE,   /* for the memory that a worker gets, or for the limit on unpacking */
    OUTCOME_UNAVAILABLE, /* no worker could be started */
    OUTCOME_BUSY,        /* none came free in time */
    OUTCOME_USER_BUSY,   /* the user's own others took all that time */
    OUTCOME_FAILED,
    OUTCOME_CRASHED, /* it ended without an answer */
    OUTCOME_SILENT,  /* for longer than the assignment allows */
    OUTCOME_STOPPED, /* by the daemon's end, or by cancellation */
    OUTCOME_EXPIRED, /* at the supervision's time */
};

bool workers_open(struct workers *workers, int count, struct error *error);

/* The cap on the memory of a worker that starts now. */
int64_t worker_memory_bytes(const struct limits *limits);

/* Waits for a slot, then for the answer. Sets `result` to a new reference if done, and else `error`. */
enum outcome workers_run(struct workers *workers, const struct assignment *assignment, json_t **result,
                         struct error *error);

/* The same for a request, which ends early if the claim's connection is hung up. */
enum outcome workers_serve(struct workers *workers, struct slot_claim *claim,
                           const struct assignment *assignment, json_t **result, struct error *error);

/* The same in the large slot alone, so that only the largest uploads and the one job wait for each other.
 */
enum outcome workers_supervise(struct workers *workers, const struct assignment *assignment,
                               const struct supervision *supervision, json_t **result, struct error *error);

/* Ends every call of workers_supervise, present and future, killing its worker. */
void workers_wind_down(struct workers *workers);

/* And those of the other two as well. */
void workers_stop(struct workers *workers);

bool workers_stopping(const struct workers *workers);

/* Accepts workers that failed to open. */
void workers_close(struct workers *workers);

#endif
