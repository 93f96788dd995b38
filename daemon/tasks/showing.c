#include "daemon/tasks/showing.h"

#include "daemon/tasks/matrices.h"
#include "profiler/matrices/generate/examples.h"
#include "profiler/matrices/generate/generate.h"
#include "profiler/matrices/image/density.h"
#include "profiler/matrices/reorder/reorder.h"
#include "store/matrix/write.h"

#include <unistd.h>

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

json_t *task_portray(struct task *task, struct error *error)
{
    return task_relay(task_study_upload(task, portray, error), error);
}

json_t *task_example(struct task *task, struct error *error)
{
    task_give_way();
    const char *name = "";
    fields_string(&task->arguments, "example", &name);
    const struct example *example = example_find(name);
    struct csr a = {0};
    bool written = (example || FAIL(error, ERROR_INVALID, "there is no such example")) &&
                   (dup2(TASK_OUTPUT, STDOUT_FILENO) >= 0 || FAIL(error, ERROR_SYSTEM, "no output: %m")) &&
                   example_generate(&a, example, error) &&
                   matrix_write(&a, "-", &(struct write_options){.format = WRITE_NPZ, .threads = 1}, error);
    generated_free(&a);
    return written ? json_object() : NULL;
}
