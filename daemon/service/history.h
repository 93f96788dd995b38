/* Keeps each user's matrices and decisions. They wait in memory for a moment and are written in batches, so
 * unlike an acknowledged write they may be lost in a crash. */
#ifndef SPMV_DAEMON_SERVICE_HISTORY_H
#define SPMV_DAEMON_SERVICE_HISTORY_H

#include "daemon/http/call.h"
#include "daemon/service/service.h"

bool history_start(struct service *service, struct error *error);

/* Writes what still waits. */
void history_stop(struct service *service);

/* Notes advice that a known caller was given, under the query's "name". Never waits for the disk. `machine`
 * is the name in the answer, and `model` the version that predicted, or 0. */
void history_record(const struct call *call, const struct request *request, const struct advice *advice,
                    const char *machine, int64_t model);

/* Returns once all that was noted before has been written, or has failed to be. */
void history_flush(struct service *service);

/* How many requests went unrecorded, because the queue was full or the database failed. */
int64_t history_dropped(struct service *service);

#endif
