#include "daemon/workers/matrix_task.h"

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

json_t *task_analyse_upload(struct task *task, matrix_analysis *analyse, struct error *error)
{
    task_give_way();
    json_t *warnings = json_array(), *findings = NULL;
    struct matrix matrix;
    if (task_read_matrix(task, &matrix, warnings, error)) {
        findings = analyse(task, &matrix.csr, error);
        matrix_free(&matrix);
    }
    return with_member(findings, "warnings", warnings);
}
