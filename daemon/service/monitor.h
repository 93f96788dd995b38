/* Samples the load while that is switched on or watched. At other times it has no thread. */
#ifndef SPMV_DAEMON_SERVICE_MONITOR_H
#define SPMV_DAEMON_SERVICE_MONITOR_H

#include "daemon/service/service.h"
#include "store/database/tables/load_samples.h"

bool monitor_start(struct service *service, struct error *error);
void monitor_stop(struct service *service);

/* Follows the settings after they have changed. */
void monitor_reload(struct service *service);

/* Keeps it sampling briskly for a while, and returns once there is a fresh sample. */
bool monitor_watch(struct service *service, struct error *error);

struct monitor_status {
    double interval_seconds;
    const char *reasons[GAUGE_COUNT]; /* why each is absent, or NULL */
};

struct monitor_status monitor_status(struct service *service);

/* As database_visit_load, within the retention and with the samples that are not yet written. */
bool monitor_visit(struct service *service, int64_t after_ms, int64_t until_ms, load_visitor *visit,
                   void *context, struct error *error);

#endif
