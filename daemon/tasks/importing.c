#include "daemon/tasks/importing.h"

#include "store/export/export.h"
#include "store/matrix/source/unpacked.h"

#include <unistd.h>

static bool fail_to_stage(struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot write the samples: %m");
}

static bool stage_sample(void *output, const struct sample_record *sample, struct error *error)
{
    return (fwrite(sample, sizeof *sample, 1, output) == 1 && fprintf(output, "%s\n", sample->text) > 0) ||
           fail_to_stage(error);
}

static bool stage(FILE *input, struct export_contents *contents, struct error *error)
{
    FILE *output = fdopen(TASK_OUTPUT, "w");
    if (!output)
        return fail_to_stage(error);
    struct error cause;
    bool read = export_read(input, stage_sample, output, contents, &cause);
    /* If the unpacking failed, it has said why. */
    if (!read && !ferror(input))
        task_refuse_upload(error, cause.code, "", cause.message);
    bool written = fclose(output) == 0;
    return read && (written || fail_to_stage(error));
}

json_t *task_check_export(struct task *task, struct error *error)
{
    task_give_way();
    struct read_options options = {.max_bytes = task->memory_bytes, .threads = 1};
    fields_int64(&task->arguments, "unpacked_bytes", 1, INT64_MAX, &options.max_unpacked_bytes);
    FILE *input = task->arguments.failed ? NULL : unpacked_open(STDIN_FILENO, UPLOAD_NAME, &options, error);
    if (!input)
        return NULL;
    struct export_contents contents = {0};
    json_t *result = NULL;
    if (stage(input, &contents, error))
        result = json_pack("{s:O, s:O*, s:I, s:O}", "twin", contents.twin, "model", contents.model, "samples",
                           (json_int_t)contents.samples, "warnings", contents.warnings);
    fclose(input);
    export_contents_free(&contents);
    return result;
}
