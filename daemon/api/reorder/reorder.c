/* The route that finds an ordering for an upload. */
#include "daemon/api/area.h"

#include "daemon/service/delegation.h"
#include "daemon/workers/matrix_task.h"
#include "profiler/matrices/reorder/reorder.h"

static json_t *reorder(struct task *task, const struct csr *a, struct error *error)
{
    const char *name = "";
    fields_string(&task->arguments, "method", &name);
    enum reorder_method method;
    if (!reorder_method_parse(name, &method, error))
        return NULL;
    struct reordering reordering;
    struct reorder_effect effect;
    json_t *json = reorder_compute(&reordering, method, a, 1, error) &&
                           reorder_measure(&reordering, a, 1, &effect, error)
                       ? reorder_to_json(&reordering, a, &effect, true)
                       : NULL;
    reorder_free(&reordering);
    return json;
}

static json_t *task_reorder(struct task *task, struct error *error)
{
    return task_relay(task_analyse_upload(task, reorder, error), error);
}

static const struct parameter reorder_parameters[] = {
    {"method", PARAMETER_TEXT, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

static struct reply post_reorder(const struct call *call)
{
    const char *name = call_text(call, "method");
    enum reorder_method method;
    struct error error;
    if (!name)
        return reply_problem(HTTP_BAD_REQUEST, "this route needs a method, as in ?method=rcm");
    if (!reorder_method_parse(name, &method, &error) || !reorder_method_is_built(method, &error))
        return reply_error(HTTP_BAD_REQUEST, &error);
    return relay_worker(call, "reorder");
}

static const struct route routes[] = {
    {"POST", "/v1/reorder", ACCESS_ANYONE, ACCEPTS_FILE, reorder_parameters, .handle = post_reorder},
    {0},
};

static const struct task_kind tasks[] = {{"reorder", task_reorder}, {0}};

const struct area reorder_area = {.routes = routes, .tasks = tasks};
