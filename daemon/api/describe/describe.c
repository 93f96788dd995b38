/* The route that gives an upload's features and pictures its pattern. */
#include "daemon/api/area.h"

#include "daemon/service/delegation.h"
#include "daemon/service/tasks.h"
#include "daemon/workers/matrix_task.h"
#include "profiler/matrices/image/density.h"
#include "profiler/matrices/reorder/reorder.h"

enum { PATTERN_CELLS_MAX = 512 };

static json_t *picture_to_json(const struct csr *a, const struct reordering *reordering, int cells,
                               struct error *error)
{
    struct density density;
    if (!density_compute(&density, a, reordering->order, reordering->new_col, cells, 1, error))
        return NULL;
    json_t *counts = json_array();
    for (int64_t cell = 0; cell < (int64_t)density.width * density.height; cell++)
        counts = with_element(counts, json_integer(density.counts[cell]));
    density_free(&density);
    return json_pack("{s:i, s:i, s:I, s:o}", "width", density.width, "height", density.height, "cell_side",
                     (json_int_t)density.cell_side, "counts", counts);
}

static json_t *pattern_to_json(const struct csr *a, const char *name, int cells, struct error *error)
{
    enum reorder_method method = a->rows == a->cols ? REORDER_RCM : REORDER_GRAY;
    if (name && !reorder_method_parse(name, &method, error))
        return NULL;
    struct reordering reordering;
    struct reorder_effect effect;
    json_t *json = NULL;
    if (reorder_compute(&reordering, method, a, 1, error) &&
        reorder_measure(&reordering, a, 1, &effect, error)) {
        json = with_member(json_object(), "reordering", reorder_to_json(&reordering, a, &effect, false));
        json = with_member(json, "before", picture_to_json(a, &(struct reordering){0}, cells, error));
        json = with_member(json, "after", picture_to_json(a, &reordering, cells, error));
    }
    reorder_free(&reordering);
    return json;
}

static json_t *portray(struct task *task, const struct csr *a, struct error *error)
{
    int cells = 0;
    const char *method = NULL;
    fields_int(&task->arguments, "cells", 0, DENSITY_CELLS_MAX, &cells);
    fields_string(&task->arguments, "method", &method);
    json_t *description = task_describe_matrix(task, a, error);
    return description && cells
               ? with_member(description, "pattern", pattern_to_json(a, method, cells, error))
               : description;
}

static json_t *task_portray(struct task *task, struct error *error)
{
    return task_relay(task_analyse_upload(task, portray, error), error);
}

static const struct parameter describe_parameters[] = {
    {"cells", PARAMETER_COUNT, PATTERN_CELLS_MAX},
    {"method", PARAMETER_TEXT, 0},
    {"reading", PARAMETER_READING, 0},
    {0},
};

static struct reply post_describe(const struct call *call)
{
    return relay_worker(call, "portray");
}

static const struct route routes[] = {
    {"POST", "/v1/describe", ACCESS_ANYONE, ACCEPTS_FILE, describe_parameters, .handle = post_describe},
    {0},
};

static const struct task_kind tasks[] = {{"portray", task_portray}, {0}};

const struct area describe_area = {.routes = routes, .tasks = tasks};
