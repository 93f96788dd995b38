/* One thread, which only a write, a fault or a reload wakes. */
#include "daemon/service/upkeep.h"

#include "daemon/process/alarm.h"
#include "daemon/process/log.h"
#include "kernels/base/numbers.h"
#include "store/database/pruning.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PAUSE_SECONDS = 1,
    RETRY_SECONDS_MAX = 64,
    RELAPSE_SECONDS = 300,
    AGEING_SECONDS = 3600,
    DAY_SECONDS = 86400
};

struct upkeep {
    struct service *service;
    struct alarm alarm;

    struct database_condition logged;
    int retry_seconds;
    double resumed_at, aged_at; /* times of clock_seconds */
    int64_t aged_days;
    bool complained;
};

static void log_condition(struct upkeep *upkeep)
{
    struct database_condition condition = database_condition(upkeep->service->database);
    if (strcmp(condition.reason.message, upkeep->logged.reason.message) == 0)
        return;
    if (condition.state == DATABASE_OK)
        log_line("the database can be written again");
    else
        log_warning("%s. Meanwhile advice is still given", condition.reason.message);
    upkeep->logged = condition;
}

/* A disk that fails again and again is tried ever less often, which also spares the log. */
static void wait_for_recovery(struct upkeep *upkeep)
{
    struct database *database = upkeep->service->database;
    bool relapse = upkeep->retry_seconds && clock_seconds() - upkeep->resumed_at < RELAPSE_SECONDS;
    upkeep->retry_seconds =
        relapse ? (int)min64(2 * (int64_t)upkeep->retry_seconds, RETRY_SECONDS_MAX) : PAUSE_SECONDS;
    while (database_can_resume(database) && alarm_sleep(&upkeep->alarm, upkeep->retry_seconds)) {
        database_resume(database);
        log_condition(upkeep);
    }
    upkeep->resumed_at = clock_seconds();
}

static void prune(struct upkeep *upkeep)
{
    struct service *service = upkeep->service;
    struct pruning pruning = {.most_bytes = service->settings->limits.database_bytes,
                              .stopping = &upkeep->alarm.stopping};
    int64_t days = service->settings->limits.history_days;
    if (days != upkeep->aged_days || clock_seconds() - upkeep->aged_at > AGEING_SECONDS) {
        pruning.before = time(NULL) - days * DAY_SECONDS;
        upkeep->aged_days = days;
        upkeep->aged_at = clock_seconds();
    }
    struct error error;
    bool pruned = database_prune(service->database, &pruning, &error);
    bool fits = pruned && pruning.bytes <= pruning.most_bytes;
    if (!fits && !upkeep->complained && !upkeep->alarm.stopping) {
        if (pruned)
            log_warning("the database holds %" PRId64 " bytes that are never pruned, such as models; raise "
                        "database_bytes from %" PRId64 " to keep more history",
                        pruning.bytes, pruning.most_bytes);
        else if (database_condition(service->database).state == DATABASE_OK)
            log_warning("cannot prune history: %s", error.message);
    }
    upkeep->complained = !fits;
}

static void *keep_up(void *context)
{
    struct upkeep *upkeep = context;
    struct database *database = upkeep->service->database;
    do {
        log_condition(upkeep);
        if (database_can_resume(database))
            wait_for_recovery(upkeep);
        if (database_condition(database).state == DATABASE_OK)
            prune(upkeep);
    } while (alarm_wait(&upkeep->alarm) && alarm_sleep(&upkeep->alarm, PAUSE_SECONDS));
    log_condition(upkeep);
    return NULL;
}

static void ring(void *alarm)
{
    alarm_ring(alarm);
}

bool upkeep_start(struct service *service, struct error *error)
{
    struct upkeep *upkeep = calloc(1, sizeof *upkeep);
    if (!upkeep)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the database's upkeep");
    upkeep->service = service;
    log_condition(upkeep);
    if (!alarm_start(&upkeep->alarm, keep_up, upkeep, error)) {
        free(upkeep);
        return false;
    }
    database_watch(service->database, ring, &upkeep->alarm);
    alarm_ring(&upkeep->alarm); /* for whatever happened before the watch began */
    service->upkeep = upkeep;
    return true;
}

void upkeep_reload(struct service *service)
{
    alarm_ring(&service->upkeep->alarm);
}

void upkeep_stop(struct service *service)
{
    if (!service->upkeep)
        return;
    database_watch(service->database, NULL, NULL);
    alarm_stop(&service->upkeep->alarm);
    free(service->upkeep);
    service->upkeep = NULL;
}
