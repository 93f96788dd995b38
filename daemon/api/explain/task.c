#include "daemon/api/explain/task.h"

#include "daemon/workers/matrix_task.h"
#include "profiler/core/features/features.h"
#include "profiler/explain/explanation.h"
#include "profiler/json/advice.h"
#include "profiler/json/request.h"

#include <stdlib.h>

bool explain_options_read(const json_t *json, struct explain_options *options, struct error *error)
{
    struct fields fields = fields_open(json, "the options", error);
    fields.optional = true;
    *options = (struct explain_options){0};
    fields_int64(&fields, "calls", 0, CALLS_MAX, &options->calls);
    fields_int(&fields, "threads", 0, THREADS_MAX, &options->threads);
    fields_string(&fields, "kernel", &options->kernel);
    if (options->calls == 0)
        options->calls = DEFAULT_CALLS;
    struct variant name;
    if (fields.failed || !options->kernel || variant_parse(options->kernel, &name, error))
        return !fields.failed;
    error->code = ERROR_INVALID;
    return false;
}

/* The daemon's request and advice. Without advice, the request lacks the matrix's description too. */
static bool pose(struct task *task, struct speed_inquiry *inquiry, struct request *request,
                 struct advice *advice, struct error *error)
{
    const json_t *posed = fields_member(&task->arguments, "request");
    const json_t *advised = fields_member(&task->arguments, "advice");
    *request = (struct request){0};
    inquiry->request = request;
    if (advised) {
        inquiry->advice = advice;
        return request_from_json(posed, request, error) && advice_from_json(advised, request, advice, error);
    }
    return request_options_from_json(posed, request, error) &&
           features_extract(inquiry->a, 1, FEATURES_THOROUGH, NULL, &request->traits, &request->fingerprint,
                            error);
}

static json_t *explain(struct task *task, const struct csr *a, struct error *error)
{
    struct explain_options options;
    struct twin twin = {0};
    struct request request;
    struct advice advice;
    struct speed_inquiry inquiry = {.a = a, .twin = &twin};
    struct explanation *explanation = NULL;
    fields_bool(&task->arguments, "measure", &inquiry.may_measure);
    if (explain_options_read(task->arguments.object, &options, error) &&
        twin_from_json(fields_member(&task->arguments, "twin"), &twin, error) &&
        pose(task, &inquiry, &request, &advice, error)) {
        inquiry.kernel = options.kernel;
        explanation = explain_matrix(&inquiry, error);
    }
    json_t *json = explanation ? explanation_to_json(explanation) : NULL;
    if (explanation && !json)
        fail_for_memory(error);
    free(explanation);
    twin_free(&twin);
    return json;
}

json_t *task_explain(struct task *task, struct error *error)
{
    if (!json_is_true(fields_member(&task->arguments, "measure")))
        return task_relay(task_analyse_upload(task, explain, error), error);
    json_t *warnings = json_array(), *explanation = NULL;
    struct matrix matrix;
    if (task_read_matrix(task, &matrix, warnings, error)) {
        explanation = explain(task, &matrix.csr, error);
        matrix_free(&matrix);
    }
    return with_member(explanation, "warnings", warnings);
}
