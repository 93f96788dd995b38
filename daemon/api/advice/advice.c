/* The routes that give advice, and that take the timings which improve it. */
#include "daemon/api/area.h"

#include "daemon/api/advice/ranking.h"
#include "daemon/service/advice.h"
#include "daemon/service/delegation.h"
#include "daemon/service/history.h"
#include "daemon/service/samples.h"
#include "daemon/service/twins.h"
#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/json/advice.h"
#include "profiler/json/fields.h"
#include "profiler/json/request.h"
#include "profiler/json/timings.h"
#include "store/matrix/read_options.h"

#include <math.h>
#include <string.h>

static const struct parameter recommend_parameters[] = {
    {"calls", PARAMETER_COUNT, CALLS_MAX},
    {"threads", PARAMETER_COUNT, THREADS_MAX},
    {"max_extra_bytes", PARAMETER_COUNT, INT64_MAX},
    {"reproducible", PARAMETER_FLAG, 0},
    {"alternatives", PARAMETER_COUNT, ALTERNATIVES_MAX},
    {"brief", PARAMETER_FLAG, 0},
    {"machine", PARAMETER_TEXT, 0},
    {"set", PARAMETER_LIST, 0},
    {"name", PARAMETER_TEXT, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

static bool read_request(const struct call *call, const json_t *json, struct request *request,
                         struct reply *refusal)
{
    *request = (struct request){.share = call->service->share, .calls = DEFAULT_CALLS};
    if (!json_object_get(json, "share"))
        request->share = presume_share(call);
    struct error error;
    return request_from_json(json, request, &error) ||
           REFUSE(refusal, HTTP_UNPROCESSABLE_CONTENT, "%s", error.message);
}

/* The one option of the readers that a description takes too. NULL if it is not given. */
static const char *stated_type(const struct call *call)
{
    return json_string_value(json_object_get(json_object_get(call->query, "reading"), "value-type"));
}

static bool retype(const char *name, struct traits *traits, struct error *error)
{
    struct read_options options = {0};
    return !name || (read_option_find("value-type")->parse(&options, name, error) &&
                     description_retype(traits, options.value_type.type, error));
}

static bool check_query(const struct call *call, int *threads, int *alternatives, struct reply *refusal)
{
    struct error error;
    struct fields query = fields_open(call->query, "the query", &error);
    query.optional = true;
    fields_int(&query, "threads", 0, THREADS_MAX, threads);
    fields_int(&query, "alternatives", 0, ALTERNATIVES_MAX, alternatives);
    if (call->json && json_object_size(json_object_get(call->query, "reading")) > (stated_type(call) != NULL))
        return REFUSE(refusal, HTTP_BAD_REQUEST,
                      "the readers' options are for a matrix file, not a JSON body");
    return !query.failed || REFUSE(refusal, HTTP_BAD_REQUEST, "%s", error.message);
}

struct wishes {
    int threads, alternatives;
    const struct twin *twin; /* NULL for this host */
    bool all_machines;
};

/* The query has the last word over the description. */
static struct reply answer(const struct call *call, const json_t *description, struct wishes wishes)
{
    struct request request;
    struct reply refusal;
    if (!read_request(call, description, &request, &refusal))
        return refusal;
    struct error error;
    if (!retype(stated_type(call), &request.traits, &error))
        return reply_error(HTTP_UNPROCESSABLE_CONTENT, &error);
    if (wishes.twin)
        twin_adapt_request(wishes.twin, wishes.threads, &request);
    else if (wishes.threads)
        request.share.threads = wishes.threads;
    if (!request_options_from_json(call->query, &request, &error))
        return reply_error(HTTP_BAD_REQUEST, &error);
    json_t *warnings = call->json ? json_array() : json_incref(json_object_get(description, "warnings"));
    if (wishes.all_machines) {
        error_set(&error, ERROR_NO_MEMORY, "out of memory");
        json_t *ranking =
            with_member(rank_machines(call, &request, wishes.threads, &error), "warnings", warnings);
        return ranking ? reply_json(ranking) : reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
    }
    bool brief = json_is_true(json_object_get(call->query, "brief"));
    struct advice advice;
    json_t *json =
        wishes.twin
            ? advise_on_twin(call->service, wishes.twin, &request, wishes.alternatives, brief, &advice)
            : advise_on_host(call->service, &call->caller, &request, wishes.alternatives, brief, &advice);
    if (json)
        history_record(call, &request, &advice, json_string_value(json_object_get(json, "machine")),
                       json_integer_value(json_object_get(json, "model")));
    struct reply reply = reply_json(with_member(json, "warnings", warnings));
    if (brief)
        reply.text = json_dumps(reply.json, REPLY_COMPACT);
    return reply;
}

static struct reply answer_for_body(const struct call *call, struct wishes wishes)
{
    if (call->json)
        return answer(call, call->json, wishes);
    struct reply reply;
    json_t *description = call_worker(call, "describe", 0, &reply);
    if (description)
        reply = answer(call, description, wishes);
    json_decref(description);
    return reply;
}

static struct reply answer_for_twin(const struct call *call, struct wishes wishes)
{
    struct twin twin;
    struct reply reply;
    if (twins_resolve(call, &twin, &reply)) {
        wishes.twin = twin.origin == TWIN_HOST ? NULL : &twin;
        reply = answer_for_body(call, wishes);
    }
    twin_free(&twin);
    return reply;
}

/* Only the query can ask about more threads than there are. A share that has them is oversubscribed. */
static struct reply post_recommend(const struct call *call)
{
    struct wishes wishes = {.alternatives = ALTERNATIVES_DEFAULT};
    struct reply refusal;
    if (!check_query(call, &wishes.threads, &wishes.alternatives, &refusal))
        return refusal;
    const char *machine = call_text(call, "machine");
    wishes.all_machines = machine && strcmp(machine, ALL_MACHINES) == 0;
    if (wishes.all_machines)
        return json_object_get(call->query, "set")
                   ? reply_problem(HTTP_BAD_REQUEST,
                                   "set changes one machine, so it does not go with machine=all")
                   : answer_for_body(call, wishes);
    bool what_if =
        machine || json_object_get(call->query, "set") || wishes.threads > call->service->topology.cpus;
    return what_if ? answer_for_twin(call, wishes) : answer_for_body(call, wishes);
}

/* Not from a bare shape, whose features are only assumed, nor from a node that a job was loading. */
static bool may_teach(const struct call *call, const struct request *request)
{
    return model_covers(request) && call->caller.administrator &&
           json_object_size(json_object_get(call->json, "features")) > 0 &&
           !jobs_running(&call->service->jobs);
}

static struct reply post_timings(const struct call *call)
{
    struct request request;
    struct reply refusal;
    if (!read_request(call, call->json, &request, &refusal))
        return refusal;
    if (request.fingerprint == 0)
        return reply_problem(HTTP_UNPROCESSABLE_CONTENT, "timings need the matrix's \"fingerprint\"");
    struct timing timings[TIMINGS_MAX];
    int count = 0;
    struct error error;
    if (!timings_from_json(call->json, &request, timings, &count, &error))
        return reply_error(HTTP_UNPROCESSABLE_CONTENT, &error);
    for (int i = 0; i < count; i++)
        timings[i].tuned_calls = request.calls;
    struct measurement_key key = service_key(call->service, call->caller.user, &request);
    if (!database_save_timings(call->service->database, &key, timings, count, &error))
        return reply_problem(HTTP_SERVICE_UNAVAILABLE, "cannot keep the timings: %s", error.message);
    bool teaches = may_teach(call, &request) && samples_keep_report(call->service, &request, timings, count);
    return reply_json(json_pack("{s:i, s:b}", "stored", count, "kept_for_training", teaches));
}

static const struct route routes[] = {
    /* A stored machine is read in turn with exports and backups. */
    {"POST", "/v1/recommend", ACCESS_ANYONE, ACCEPTS_JSON_OR_FILE, recommend_parameters,
     .handle = post_recommend, .pace = PACE_QUICK, .waits_with = "machine"},
    {"POST", "/v1/timings", ACCESS_KNOWN_USER, ACCEPTS_JSON, NULL, .handle = post_timings},
    {0},
};

const struct area advice_area = {.routes = routes};
