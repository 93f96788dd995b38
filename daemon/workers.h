/* Runs tasks in fresh copies of spmvd, so that a crash or a huge matrix costs one request. */
#ifndef SPMV_DAEMON_WORKERS_H
#define SPMV_DAEMON_WORKERS_H

#include "daemon/vacancies.h"
#include "kernels/base/error.h"

#include <jansson.h>
#include <sched.h>

/* Room for the 8192 CPUs that Linux can have. */
struct cpu_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
};

struct workers {
    /* Half of the free memory is divided among the vacancies, and one worker at a time may have the other. */
    struct vacancies vacancies, large_vacancy;
    int stop_event;  /* readable once the daemon is stopping */
    int abort_event; /* and once it waits for requests no longer */
    bool is_confined;
    struct cpu_mask cpus;
};

struct assignment {
    const char *task;        /* a name from the table in tasks/tasks.c */
    const json_t *arguments; /* an object; "memory_bytes" in it is the most that the worker gets */
    int input;               /* becomes the worker's standard input; -1 for none */
    int output;              /* a file for what is too long for a message; 0 for none */
    int seconds;             /* until each message, and until the answer */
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

/* Keeps all workers to a list of CPUs such as "0-3,8". An empty one leaves them the daemon's. */
bool workers_confine(struct workers *workers, const char *cpus, struct error *error);

/* Waits for a vacancy, then for the answer. Sets `result` to a new reference if done, and else `error`. */
enum outcome workers_run(struct workers *workers, const struct assignment *assignment, json_t **result,
                         struct error *error);

/* The same for a request, which ends early if the claim's connection is hung up. */
enum outcome workers_serve(struct workers *workers, struct vacancy_claim *claim,
                           const struct assignment *assignment, json_t **result, struct error *error);

/* The same in the large vacancy alone, so that only the largest uploads and the one job wait for each other.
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
