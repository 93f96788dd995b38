/* The description of the API. The areas' files give the operations and the answers; the query parameters, the
 * usual refusals and the settings of a question's job follow from the tables. */
#ifndef SPMV_DAEMON_API_ABOUT_OPENAPI_H
#define SPMV_DAEMON_API_ABOUT_OPENAPI_H

#include "daemon/http/router.h"
#include "daemon/jobs/jobs.h"

/* NULL for lack of memory, or if no file describes one of the routes. */
json_t *openapi_document(const struct route *const *routes, const struct job_kind *const *job_kinds);

#endif
