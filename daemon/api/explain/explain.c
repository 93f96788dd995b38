/* The route that explains a matrix's speed, and the job that does so with measurements. */
#include "daemon/api/area.h"

#include "daemon/api/explain/task.h"
#include "daemon/jobs/matrix_job.h"
#include "daemon/service/advice.h"
#include "daemon/service/delegation.h"
#include "daemon/service/twins.h"
#include "kernels/base/team.h"
#include "profiler/json/advice.h"
#include "profiler/json/request.h"

#include <unistd.h>

struct explain_client {
    const struct caller *caller;
    struct share share; /* of this host; a worker's own is less, since it gives way to other work */
    const json_t *options;
};

/* Returns the arguments of task_explain beyond the client's options. With the matrix's `description`, which
 * may be NULL, they hold the advice that POST /v1/recommend would give. */
static json_t *explain_arguments(struct service *service, const struct explain_client *client,
                                 const struct twin *twin, const json_t *description, struct error *error)
{
    struct explain_options asked;
    struct request request = {.share = client->share};
    if (!explain_options_read(client->options, &asked, error) ||
        (description && !description_from_json(description, &request.traits, &request.fingerprint, error)))
        return NULL;
    request.calls = asked.calls;
    twin_adapt_request(twin, asked.threads, &request);
    json_t *arguments = with_member(json_object(), "twin", twin_to_json(twin, TWIN_BRIEF));
    arguments =
        with_member(arguments, "request",
                    description ? request_to_json(&request) : with_request_options(json_object(), &request));
    if (description)
        arguments = with_member(
            arguments, "advice",
            twin->origin == TWIN_HOST
                ? advise_on_host(service, client->caller, &request, ALTERNATIVES_MAX, true,
                                 &(struct advice){0})
                : advise_on_twin(service, twin, &request, ALTERNATIVES_MAX, true, &(struct advice){0}));
    if (!arguments)
        fail_for_memory(error);
    return arguments;
}

static const struct parameter explain_parameters[] = {
    {"calls", PARAMETER_COUNT, CALLS_MAX},
    {"threads", PARAMETER_COUNT, THREADS_MAX},
    {"kernel", PARAMETER_TEXT, 0},
    {"machine", PARAMETER_TEXT, 0},
    {"set", PARAMETER_LIST, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

/* Models and timings are the daemon's, so for a machine that may have them a first worker describes the
 * matrix. For any other the cost model ranks, and one worker does it all. */
static struct reply explain_on(const struct call *call, const struct twin *twin)
{
    struct reply reply;
    json_t *description = NULL;
    if (twin_is_real(twin) && !(description = call_worker(call, "describe", 0, &reply)))
        return reply;
    struct error error;
    struct explain_client client = {&call->caller, presume_share(call), call->query};
    json_t *arguments = explain_arguments(call->service, &client, twin, description, &error);
    json_decref(description);
    if (!arguments)
        return reply_error(HTTP_INTERNAL_SERVER_ERROR, &error);
    struct call delegated = *call;
    delegated.query = arguments;
    if (json_object_update_missing(arguments, (json_t *)call->query) == 0 &&
        lseek(call->upload, 0, SEEK_SET) == 0)
        reply = relay_worker(&delegated, "explain");
    else
        reply = reply_problem(HTTP_INTERNAL_SERVER_ERROR, "cannot pass the upload on: %m");
    json_decref(arguments);
    return reply;
}

static struct reply post_explain(const struct call *call)
{
    struct explain_options options;
    struct error error;
    if (!explain_options_read(call->query, &options, &error))
        return reply_error(HTTP_BAD_REQUEST, &error);
    struct twin twin = {0};
    struct reply reply;
    if (twins_resolve(call, &twin, &reply))
        reply = explain_on(call, &twin);
    twin_free(&twin);
    return reply;
}

static const struct route routes[] = {
    {"POST", "/v1/explain", ACCESS_KNOWN_USER, ACCEPTS_FILE, explain_parameters, .handle = post_explain},
    {0},
};

static bool prepare(const json_t *request, struct job *job, struct error *error)
{
    static const double seconds_planned = 5;
    struct explain_options options;
    return explain_options_read(request, &options, error) &&
           matrix_job_prepare(request, job, seconds_planned, error);
}

/* The description is a step on the way, and is not left as the job's results. */
static json_t *describe(struct job_run *run, struct error *error)
{
    json_t *results = json_incref(run->job.results);
    bool described = matrix_job_run(run, "describe", json_object(), error);
    json_t *description = run->job.results;
    run->job.results = results;
    if (described)
        return description;
    json_decref(description);
    return NULL;
}

static bool execute(struct job_run *run, struct error *error)
{
    const json_t *settings = run->job.settings;
    struct caller owner = {.known = true, .administrator = true, .user = (uid_t)run->job.user_id};
    struct explain_client client = {&owner, run->service->share, settings};
    struct explain_options options;
    struct twin twin = {0};
    json_t *description = NULL, *arguments = NULL;
    if (explain_options_read(settings, &options, error) &&
        twins_choose(run->service, NULL, NULL, options.threads, &twin, error) &&
        (twin.origin != TWIN_HOST || (description = describe(run, error))))
        arguments = explain_arguments(run->service, &client, &twin, description, error);
    json_decref(description);
    twin_free(&twin);
    return arguments && matrix_job_run(run, "explain", with_member(arguments, "measure", json_true()), error);
}

static const struct job_kind job_kind = {.name = "explain",
                                         .members = (const char *const[]){"calls", "threads", "kernel", NULL},
                                         .is_private = true,
                                         .prepare = prepare,
                                         .execute = execute};

static const struct task_kind tasks[] = {{"explain", task_explain}, {0}};

const struct area explain_area = {.routes = routes, .tasks = tasks, .job_kind = &job_kind};
