/* The daemon's own figures, for Prometheus. */
#include "daemon/api/area.h"

#include "daemon/api/metrics/exposition.h"
#include "daemon/process/version.h"
#include "daemon/service/history.h"
#include "daemon/service/twins.h"
#include "store/database/condition.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* NaN for what has not happened. */
static double age_seconds(int64_t happened_at)
{
    return happened_at ? fmax(0, (double)(time(NULL) - happened_at)) : NAN;
}

static void expose_work(FILE *text, struct service *service)
{
    const struct slots *slots = &service->workers.slots;
    expose_value(text, "spmvd_workers_busy", "Workers that serve a request.", slots->granted_count);
    expose_value(text, "spmvd_workers_awaited", "Requests that wait for a worker.", slots->waiting_count);
    expose_value(text, "spmvd_jobs_running", "1 while a job runs.", jobs_running(&service->jobs) != 0);
    expose_family(text, "spmvd_limit", "The limits in force, in the units that their names give.");
    for (const struct limit *limit = limit_table; limit < limit_table + LIMIT_TABLE_ROWS; limit++)
        fprintf(text, "spmvd_limit{limit=\"%s\"} %" PRId64 "\n", limit->name,
                limit_get(&service->settings->limits, limit));
}

static void expose_knowledge(FILE *text, struct service *service)
{
    struct host_profile profile = twins_host(service);
    expose_value(text, "spmvd_profile_age_seconds", "Since the machine was probed.",
                 age_seconds(profile.probed_at));
    expose_value(text, "spmvd_profile_provisional", "1 if the probe was taken on a busy or confined node.",
                 profile.provisional);
    const struct served *served = models_hold(&service->models);
    int64_t version = served->version, created_at = served->created_at;
    models_release(&service->models);
    expose_value(text, "spmvd_model_version", "The model being served, or 0.", (double)version);
    expose_value(text, "spmvd_model_age_seconds", "Since that model was fitted.", age_seconds(created_at));
}

static void expose_store(FILE *text, struct service *service)
{
    enum database_state state = database_condition(service->database).state;
    expose_value(text, "spmvd_database_bytes", "The database and its write-ahead log.",
                 (double)database_file_bytes(service->database));
    expose_value(text, "spmvd_database_writable", "1 if the database takes writes.", state == DATABASE_OK);
    expose_family(text, "spmvd_database_state", "1 for the state that the database is in.");
    for (enum database_state other = 0; other < DATABASE_STATE_COUNT; other++)
        fprintf(text, "spmvd_database_state{state=\"%s\"} %d\n", database_state_names[other], other == state);
    expose_value(text, "spmvd_history_dropped_total", "Advice that went unrecorded.",
                 (double)history_dropped(service));
}

static double resident_bytes(void)
{
    FILE *file = fopen("/proc/self/statm", "re");
    char line[128] = "", *resident = NULL;
    bool is_read = file && fgets(line, sizeof line, file) && strtoll(line, &resident, 10) > 0;
    if (file)
        fclose(file);
    return is_read ? strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE) : NAN;
}

static void expose_process(FILE *text, const struct traffic *traffic)
{
    expose_family(text, "spmvd_build_info", "The daemon's version.");
    fprintf(text, "spmvd_build_info{version=\"%s\"} 1\n", daemon_version);
    expose_value(text, "process_resident_memory_bytes", "Resident memory, without the workers'.",
                 resident_bytes());
    expose_value(text, "process_cpu_seconds_total", "CPU time, without the workers'.",
                 (double)clock() / CLOCKS_PER_SEC);
    expose_value(text, "process_start_time_seconds", "When serving began, in seconds since 1970.",
                 (double)traffic->started_at);
}

static struct reply get_metrics(const struct call *call)
{
    struct reply reply = {.status = HTTP_OK, .content_type = "text/plain; version=0.0.4; charset=utf-8"};
    FILE *text = open_memstream(&reply.text, &reply.bytes);
    if (text) {
        expose_traffic(text, call->traffic);
        expose_work(text, call->service);
        expose_knowledge(text, call->service);
        expose_store(text, call->service);
        expose_process(text, call->traffic);
        bool whole = !ferror(text);
        if (fclose(text) == 0 && whole)
            return reply;
    }
    reply_free(&reply);
    return reply_problem(HTTP_SERVICE_UNAVAILABLE, "out of memory for the metrics");
}

static const struct route routes[] = {
    {"GET", "/metrics", ACCESS_ANYONE, ACCEPTS_NOTHING, NULL, .handle = get_metrics, .pace = PACE_QUICK},
    {0},
};

const struct area metrics_area = {.routes = routes};
