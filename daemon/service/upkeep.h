/* Keeps the database within its limits, logs its faults, and resumes writing after them. */
#ifndef SPMV_DAEMON_SERVICE_UPKEEP_H
#define SPMV_DAEMON_SERVICE_UPKEEP_H

#include "daemon/service/service.h"

bool upkeep_start(struct service *service, struct error *error);

/* Prunes to the limits as they now are. */
void upkeep_reload(struct service *service);

void upkeep_stop(struct service *service);

#endif
