#include "daemon/tasks/matrices.h"

#include "profiler/core/features/features.h"
#include "profiler/json/request.h"
#include "profiler/matrices/reorder/reorder.h"

#include <unistd.h>

static void keep_warning(void *warnings, const char *message)
{
    json_array_append_new(warnings, text_to_json(message));
}

static bool apply_reading(const json_t *reading, struct read_options *options, struct error *error)
{
    for (int i = 0; i < READ_OPTION_COUNT; i++) {
        const char *text = json_string_value(json_object_get(reading, read_option_table[i].name));
        if (text && !read_option_table[i].parse(options, text, error))
            return false;
    }
    return true;
}

bool task_read_matrix(struct task *task, struct matrix *matrix, json_t *warnings, struct error *error)
{
    struct read_options options = {.warn = keep_warning, .context = warnings};
    fields_int64(&task->arguments, "unpacked_bytes", 1, INT64_MAX, &options.max_unpacked_bytes);
    return !task->arguments.failed &&
           apply_reading(fields_member(&task->arguments, "reading"), &options, error) &&
           matrix_read_descriptor(matrix, STDIN_FILENO, UPLOAD_NAME, &options, error);
}

json_t *task_study_upload(struct task *task, matrix_study *study, struct error *error)
{
    task_give_way();
    json_t *warnings = json_array(), *findings = NULL;
    struct matrix matrix;
    if (task_read_matrix(task, &matrix, warnings, error)) {
        findings = study(task, &matrix.csr, error);
        matrix_free(&matrix);
    }
    return with_member(findings, "warnings", warnings);
}

json_t *task_describe_matrix(struct task *task, const struct csr *a, struct error *error)
{
    (void)task;
    struct traits traits;
    uint64_t fingerprint = 0;
    return features_extract(a, 1, FEATURES_THOROUGH, NULL, &traits, &fingerprint, error)
               ? description_to_json(&traits, fingerprint)
               : NULL;
}

json_t *task_describe(struct task *task, struct error *error)
{
    return task_study_upload(task, task_describe_matrix, error);
}

static json_t *check(struct task *task, const struct csr *a, struct error *error)
{
    (void)task;
    if (a->nnz == 0)
        return task_refuse_upload(error, ERROR_INVALID,
                                  "the matrix has no entries, so there is nothing to measure", "");
    return with_csr_outline(json_object(), a);
}

json_t *task_check_matrix(struct task *task, struct error *error)
{
    return task_study_upload(task, check, error);
}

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

json_t *task_reorder(struct task *task, struct error *error)
{
    return task_relay(task_study_upload(task, reorder, error), error);
}
