/* Keeps samples for the next fit. */
#ifndef SPMV_DAEMON_SERVICE_SAMPLES_H
#define SPMV_DAEMON_SERVICE_SAMPLES_H

#include "daemon/service/service.h"
#include "profiler/learn/sample.h"

/* Of a generated matrix, or of an administrator's upload. May rename the sample. */
bool samples_keep(struct service *service, struct sample *sample, bool uploaded, struct error *error);

/* Makes one of an administrator's timings, if they compare something with the baseline. Returns whether it
 * was kept. */
bool samples_keep_report(struct service *service, const struct request *request, const struct timing *timings,
                         int count);

#endif
