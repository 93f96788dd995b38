/* The inside of a worker: `spmvd --worker TASK`, with its arguments in the environment. It prints lines of
 * JSON: any number of {"news"}, then {"result"} or an error. */
#ifndef SPMV_DAEMON_WORKERS_TASK_H
#define SPMV_DAEMON_WORKERS_TASK_H

#include "profiler/json/fields.h"

#define WORKER_FLAG "--worker"
/* Not on the command line, where every user could read the names of a caller's matrices. */
#define WORKER_ARGUMENTS "SPMVD_WORKER_ARGUMENTS"

/* What messages call the input. */
#define UPLOAD_NAME "upload"

/* The descriptor of an assignment's output. */
enum { TASK_OUTPUT = 3 };

struct task {
    struct fields arguments; /* each is optional */
    int64_t memory_bytes;    /* the worker's cap; 0 for none */
    FILE *pipe;
};

/* Returns the result, or NULL with the error. */
typedef json_t *task_body(struct task *task, struct error *error);

struct task_kind {
    const char *name; /* NULL ends a table */
    task_body *run;
};

/* Takes over `news`, which may be NULL for lack of memory. */
bool task_tell(struct task *task, json_t *news, struct error *error);

/* Writes the answer to the output, for relay_worker, and returns an empty result. Takes over `answer`, and
 * passes a NULL on. */
json_t *task_relay(json_t *answer, struct error *error);

/* Sets an error that starts with the input's name, as the readers' do, and returns NULL. */
json_t *task_refuse_upload(struct error *error, enum error_code code, const char *fault, const char *cause);

/* For work that measures nothing: one thread at low priority, since other people's jobs come first. */
void task_give_way(void);

/* Runs the task of that name, from a list of tables that ends with NULL. Returns the exit status. */
int task_main(const struct task_kind *const *tables, const char *name, const char *arguments);

#endif
