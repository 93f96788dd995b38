/* Advice by all that the daemon knows: its machines, their models and the caller's timings. */
#ifndef SPMV_DAEMON_SERVICE_ADVICE_H
#define SPMV_DAEMON_SERVICE_ADVICE_H

#include "daemon/http/call.h"
#include "daemon/service/service.h"
#include "profiler/machine/twin/twin.h"

/* For a caller that does not state its share. curl in a job script runs on the job's CPUs, so those count. */
struct share presume_share(const struct call *call);

/* The answer of POST /v1/recommend for this host, less "warnings": by the served model and the caller's own
 * timings. */
json_t *advise_on_host(struct service *service, const struct caller *caller, const struct request *request,
                       int alternatives, bool brief, struct advice *advice);

/* The same for another machine, to which the request has been adapted: by the model that was imported with
 * it, or else by the cost model. */
json_t *advise_on_twin(struct service *service, const struct twin *twin, const struct request *request,
                       int alternatives, bool brief, struct advice *advice);

#endif
