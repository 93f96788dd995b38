/* The daemon from its start to its stop. */
#ifndef SPMV_DAEMON_LIFECYCLE_H
#define SPMV_DAEMON_LIFECYCLE_H

#include "daemon/config/settings.h"
#include "daemon/http/router.h"
#include "daemon/jobs/jobs.h"

/* Serves until a stop signal. A reload reads `argv` and the file again, and changes `settings`. */
bool lifecycle_run(struct settings *settings, char **argv, const struct route *const *routes,
                   const struct job_kind *const *job_kinds, struct error *error);

#endif
