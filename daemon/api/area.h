/* An area of the API is a folder with its routes, its workers' tasks, its kinds of job and its OpenAPI files,
 * which a test holds to the routes. It includes no other area. */
#ifndef SPMV_DAEMON_API_AREA_H
#define SPMV_DAEMON_API_AREA_H

#include "daemon/http/router.h"
#include "daemon/service/service.h"
#include "daemon/workers/task.h"

/* Any may be NULL. */
struct area {
    const struct route *routes;
    const struct task_kind *tasks;
    const struct job_kind *job_kinds[2];
};

#endif
