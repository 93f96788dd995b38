/* The description of the API. The areas' files give the operations and the answers; the query parameters, the
 * usual refusals and the settings of a question's job follow from the tables.
 *
 * The files are OpenAPI, less what goes without saying:
 * - A schema with "properties" is of an object, unless it has a "type". It requires all of them but those in
 *   "x-optional", unless it has a list of "required" ones.
 * - A "schema" in place of a body's "content" is that of application/json.
 * - A response that is a string is a problem document with that description. */
#ifndef SPMV_DAEMON_API_ABOUT_OPENAPI_H
#define SPMV_DAEMON_API_ABOUT_OPENAPI_H

#include "daemon/http/router.h"
#include "daemon/jobs/jobs.h"

/* NULL for lack of memory, or if no file describes one of the routes. */
json_t *openapi_document(const struct route *const *routes, const struct job_kind *const *job_kinds);

#endif
