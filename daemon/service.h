/* What every request shares. Once requests flow, only the members that guard themselves change. */
#ifndef SPMV_DAEMON_SERVICE_H
#define SPMV_DAEMON_SERVICE_H

#include "daemon/access/tls.h"
#include "daemon/folders.h"
#include "daemon/jobs/jobs.h"
#include "daemon/models/models.h"
#include "daemon/settings.h"
#include "daemon/workers.h"
#include "profiler/json/socket_path.h"
#include "store/database/database.h"

#include <limits.h>
#include <stdatomic.h>

struct service {
    const struct settings *settings; /* whose atomic members follow a reload */
    struct limits limits;
    char host_name[HOST_NAME_MAX + 1];
    char socket_path[SOCKET_PATH_BYTES];
    char url[URL_BYTES];  /* empty without TCP */
    bool beyond_loopback; /* other hosts can reach that address */
    bool is_personal;     /* a user's own daemon, and not the system's */
    struct tls tls;

    struct topology topology;
    char machine_key[MACHINE_KEY_BYTES];
    int64_t machine_id;
    struct share share; /* the daemon's own, which stands in for a caller's where that is unknown */

    char state_folder[FOLDER_BYTES];
    int state_lock;
    bool holds_state; /* or else another daemon may be using it */
    struct database *database;
    struct workers workers;
    struct jobs jobs;
    struct models models;
    struct tokens *tokens;
    struct twins *twins;
    struct history *history;
    struct monitor *monitor;
    struct upkeep *upkeep;
};

/* Claims the state folder and opens the database. Call service_close even if it fails. */
bool service_open(struct service *service, const struct settings *settings, struct error *error);

/* Starts the parts, of which the first may probe the machine. */
bool service_start(struct service *service, struct error *error);

/* The cap on the memory of a worker that starts now. */
int64_t service_worker_bytes(const struct service *service);

/* What must be the same for a user's measurement of this request to hold again. */
struct measurement_key service_key(const struct service *service, uid_t user, const struct request *request);

void service_close(struct service *service);

#endif
