/* Starts a worker's process with nothing of the daemon's but what it is handed. */
#ifndef SPMV_DAEMON_WORKERS_SPAWN_H
#define SPMV_DAEMON_WORKERS_SPAWN_H

#include "kernels/base/error.h"

#include <jansson.h>
#include <sched.h>
#include <sys/types.h>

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

#endif
