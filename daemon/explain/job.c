#include "daemon/explain/job.h"

#include "daemon/explain/order.h"
#include "daemon/jobs/study.h"
#include "daemon/tasks/explaining.h"

static bool prepare(const json_t *request, struct job *job, struct error *error)
{
    static const double seconds_planned = 5;
    struct explain_options options;
    return explain_options_read(request, &options, error) &&
           study_prepare(request, job, seconds_planned, error);
}

/* The description is a step on the way, and is not left as the job's results. */
static json_t *describe(struct stint *stint, struct error *error)
{
    json_t *results = json_incref(stint->job.results);
    bool described = study_run(stint, "describe", json_object(), error);
    json_t *description = stint->job.results;
    stint->job.results = results;
    if (described)
        return description;
    json_decref(description);
    return NULL;
}

static bool run(struct stint *stint, struct error *error)
{
    const json_t *settings = stint->job.settings;
    struct caller owner = {.known = true, .administrator = true, .user = (uid_t)stint->job.user_id};
    struct explain_client client = {&owner, stint->service->share, settings};
    struct explain_options options;
    struct twin twin = {0};
    json_t *description = NULL, *order = NULL;
    if (explain_options_read(settings, &options, error) &&
        twins_choose(stint->service, NULL, NULL, options.threads, &twin, error) &&
        (twin.origin != TWIN_HOST || (description = describe(stint, error))))
        order = explain_order(stint->service, &client, &twin, description, error);
    json_decref(description);
    twin_free(&twin);
    return order && study_run(stint, "explain", with_member(order, "measure", json_true()), error);
}

const struct job_kind explain_kind = {.name = "explain",
                                      .members = (const char *const[]){"calls", "threads", "kernel", NULL},
                                      .is_private = true,
                                      .prepare = prepare,
                                      .run = run};
