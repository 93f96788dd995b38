/* The models that came with other machines' twins. They stay in the database, and only the few that were last
 * asked for are in memory. */
#ifndef SPMV_DAEMON_SERVICE_IMPORTED_H
#define SPMV_DAEMON_SERVICE_IMPORTED_H

#include "daemon/service/models.h"
#include "profiler/machine/twin/twin.h"

/* As models_hold, for a twin that is not the host. Its version is 0 unless the twin is as it was imported,
 * with a model that still loads. Holders take turns. */
const struct served *imported_hold(struct models *models, const struct twin *twin);
void imported_release(struct models *models);

/* After an import, which may have given an old version's number to a new model. */
void imported_forget(struct models *models);

#endif
