/* What the daemon tells the worker that explains, for the route and for the job. */
#ifndef SPMV_DAEMON_EXPLAIN_ORDER_H
#define SPMV_DAEMON_EXPLAIN_ORDER_H

#include "daemon/machines/twins.h"

struct explain_client {
    const struct caller *caller;
    struct share share; /* of this host; a worker's own is less, since it gives way to other work */
    const json_t *options;
};

/* Returns the arguments of task_explain beyond the client's options. With the matrix's `description`, which
 * may be NULL, they hold the advice that POST /v1/recommend would give. */
json_t *explain_order(struct service *service, const struct explain_client *client, const struct twin *twin,
                      const json_t *description, struct error *error);

#endif
