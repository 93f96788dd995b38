/* Which of the site's machines is the fastest for a matrix. */
#ifndef SPMV_DAEMON_API_ADVICE_RANKING_H
#define SPMV_DAEMON_API_ADVICE_RANKING_H

#include "daemon/http/call.h"
#include "daemon/service/service.h"

/* The answer to machine=all, less "warnings". Each machine is taken whole, up to the query's threads.
 */
json_t *rank_machines(const struct call *call, const struct request *request, struct error *error);

#endif
