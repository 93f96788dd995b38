/* The route that predicts how a product scales over ranks. */
#include "daemon/api/area.h"

#include "daemon/service/delegation.h"
#include "daemon/service/twins.h"
#include "daemon/workers/matrix_task.h"
#include "profiler/cluster/exchange/scaling.h"
#include "profiler/core/cost/request.h"

static const struct parameter scaling_parameters[] = {
    {"ranks", PARAMETER_LIST, 0},
    {"placement", PARAMETER_TEXT, 0},
    {"ranks_per_node", PARAMETER_COUNT, GRAPH_CPUS_MAX},
    {"threads", PARAMETER_COUNT, GRAPH_CPUS_MAX},
    {"objective", PARAMETER_TEXT, 0},
    {"partition_each", PARAMETER_FLAG, 0},
    {"per_rank", PARAMETER_FLAG, 0},
    {"calls", PARAMETER_COUNT, CALLS_MAX},
    {"reproducible", PARAMETER_FLAG, 0},
    {"machine", PARAMETER_TEXT, 0},
    {"set", PARAMETER_LIST, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

/* Takes over `arguments`. */
static struct reply delegate(const struct call *call, json_t *arguments)
{
    struct call delegated = *call;
    delegated.query = arguments;
    struct reply reply = arguments ? relay_worker(&delegated, "scaling") : reply_json(NULL);
    json_decref(arguments);
    return reply;
}

static struct reply post_scaling(const struct call *call)
{
    struct scaling_request request;
    struct twin twin = {0};
    struct error error;
    bool valid =
        scaling_request_from_json(call->query, &request, &error) &&
        twins_choose(call->service, call_text(call, "machine"), call_text(call, "set"), 0, &twin, &error) &&
        seating_fits(&request.seating, &twin, &error);
    struct reply reply = valid ? delegate(call, with_member(json_deep_copy(call->query), "twin",
                                                            twin_to_json(&twin, TWIN_BRIEF)))
                               : twins_refusal(&error);
    twin_free(&twin);
    return reply;
}

/* The topology is too large for a worker's arguments, so the ranks are placed on a regular one. */
static json_t *analyse(struct task *task, const struct csr *a, struct error *error)
{
    const json_t *arguments = task->arguments.object;
    struct scaling_request request;
    struct scaling scaling = {0};
    struct twin twin;
    json_t *answer = NULL;
    if (twin_from_json(json_object_get(arguments, "twin"), &twin, error) && twin_lay_out(&twin, error) &&
        scaling_request_from_json(arguments, &request, error) &&
        scaling_predict(&scaling, a, &twin, &request, error))
        answer = scaling_to_json(&scaling, a, &twin, json_is_true(json_object_get(arguments, "per_rank")));
    scaling_free(&scaling);
    twin_free(&twin);
    return answer;
}

static json_t *task_scaling(struct task *task, struct error *error)
{
    return task_relay(task_analyse_upload(task, analyse, error), error);
}

static const struct route routes[] = {
    {"POST", "/v1/scaling", ACCESS_KNOWN_USER, ACCEPTS_FILE, scaling_parameters, .handle = post_scaling},
    {0},
};

static const struct task_kind tasks[] = {{"scaling", task_scaling}, {0}};

const struct area scaling_area = {.routes = routes, .tasks = tasks};
