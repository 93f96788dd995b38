/* Runs tasks in fresh copies of spmvd, so that a crash or a huge matrix costs one request. */
#ifndef SPMV_DAEMON_WORKERS_WORKERS_H
#define SPMV_DAEMON_WORKERS_WORKERS_H

#include "daemon/config/limits.h"
#include "daemon/workers/slots.h"
#include "kernels/base/error.h"

#include <jansson.h>
#include <sched.h>
#include <sys/types.h>

/* Starts a worker's process with nothing of the daemon's but what it is handed. */

/* Room for the 8192 CPUs that Linux can have. */
struct cpu_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
};

/* Where workers may run. */
struct confinement {
    bool is_confined;
    struct cpu_mask cpus;
};

struct assignment {
    const char *task;        /* the name of a task_kind */
    const json_t *arguments; /* an object; "memory_bytes" in it is the most that the worker gets */
    int input;               /* becomes the worker's standard input; -1 for none */
    int output;              /* a file for what is too long for a message; 0 for none */
    int seconds;             /* until each message, and until the answer */
};

/* Keeps all workers to a list of CPUs such as "0-3,8". An empty one leaves them the daemon's. */
bool confinement_set(struct confinement *confinement, const char *cpus, struct error *error);

/* `pipe` becomes its standard output. Returns 0 or an error number. */
int spawn_worker(const struct confinement *confinement, const struct assignment *assignment,
                 bool bind_threads, int pipe, pid_t *process);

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
