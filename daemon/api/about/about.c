/* The routes by which the daemon describes itself. */
#include "daemon/api/area.h"

#include "daemon/process/version.h"
#include "profiler/json/fields.h"
#include "profiler/text/embedded.h"
#include "store/database/condition.h"

/* The areas' OpenAPI files. */
extern const struct embedded_file embedded_openapi[];

static struct reply get_health(const struct call *call)
{
    struct service *service = call->service;
    int64_t job = jobs_running(&service->jobs);
    struct database_condition store = database_condition(service->database);
    return reply_json(json_pack(
        "{s:s, s:s, s:o, s:s?, s:o, s:o, s:{s:s, s:o}}", "status", "ok", "version", daemon_version, "machine",
        text_to_json(service->host_name), "url", service->sockets->url[0] ? service->sockets->url : NULL,
        "model", version_to_json(models_current(&service->models)), "job",
        job ? json_integer(job) : json_null(), "store", "state", database_state_names[store.state], "reason",
        store.state == DATABASE_OK ? json_null() : text_to_json(store.reason.message)));
}

/* The statuses that the server itself may give are written once, and each operation gains those it lacks. */
static bool spread_common_responses(json_t *document)
{
    static const char common_name[] = "x-common-responses";
    json_t *common = json_object_get(document, common_name), *operations = NULL, *operation = NULL;
    const char *path = NULL, *method = NULL;
    bool whole = true;
    json_object_foreach (json_object_get(document, "paths"), path, operations)
        json_object_foreach (operations, method, operation) {
            json_t *responses = json_object_get(operation, "responses");
            whole &= !responses || json_object_update_missing(responses, common) == 0;
        }
    return json_object_del(document, common_name) == 0 && whole;
}

static struct reply get_openapi(const struct call *call)
{
    (void)call;
    json_t *document = json_object();
    bool whole = true;
    for (const struct embedded_file *file = embedded_openapi; whole && file->name; file++) {
        json_t *part = json_loads(file->text, 0, NULL);
        whole = json_object_update_recursive(document, part) == 0;
        json_decref(part);
    }
    if (whole && spread_common_responses(document))
        return reply_json(document);
    json_decref(document);
    return reply_problem(HTTP_INTERNAL_SERVER_ERROR, "cannot put the description together");
}

static const struct route routes[] = {
    {"GET", "/v1/health", ACCESS_ANYONE, ACCEPTS_NOTHING, NULL, .handle = get_health, .pace = PACE_INSTANT},
    {"GET", "/v1/openapi.json", ACCESS_ANYONE, ACCEPTS_NOTHING, NULL, .handle = get_openapi},
    {0},
};

const struct area about_area = {.routes = routes};
