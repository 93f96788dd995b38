/* The routes that check and keep files for a job. */
#include "daemon/api/area.h"

#include "daemon/jobs/uploads.h"
#include "daemon/service/delegation.h"
#include "daemon/workers/matrix_task.h"
#include "profiler/json/request.h"
#include "profiler/learn/model.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>

static bool check(struct inquiry *inquiry, struct error *error)
{
    if (inquiry->a->nnz == 0)
        return task_refuse_upload(error, ERROR_INVALID,
                                  "the matrix has no entries, so there is nothing to measure", "");
    return inquiry->present(inquiry, with_csr_outline(json_object(), inquiry->a), NULL, error);
}

static const struct question check_question = {.name = "check-matrix", .answer = check};

static json_t *task_check_matrix(struct task *task, struct error *error)
{
    return task_answer(task, &check_question, NULL, error);
}

static json_t *task_check_model(struct task *task, struct error *error)
{
    (void)task;
    task_give_way();
    json_error_t fault;
    json_auto_t *stored = json_loadf(stdin, 0, &fault);
    struct error cause;
    if (!stored)
        error_set(&cause, ERROR_INVALID, "line %d: %s", fault.line, fault.text);
    struct model *model = stored ? model_load(stored, &cause) : NULL;
    if (!model)
        return task_refuse_upload(error, cause.code,
                                  "not a model that this release can use: ", cause.message);
    model_free(model);
    return json_object();
}

static const struct option_spec *const upload_parameters[] = {
    PARAMETER("name", "TEXT", "what to call it in warnings", take_text, .most = 255),
    PARAMETER("model", NULL, "it is an exported model, not a matrix", take_flag), NULL};

/* NULL if none is given. */
static json_t *gather_reading(const json_t *query)
{
    json_t *reading = NULL;
    for (const struct option_spec *const *option = reading_options; *option; option++)
        if (option_given(*option, query))
            reading = with_member(reading ? reading : json_object(), (*option)->name,
                                  json_deep_copy(option_given(*option, query)));
    return reading;
}

static bool admit(const struct call *call, int64_t bytes, struct reply *refusal)
{
    const struct limits *limits = &call->service->settings->limits;
    if (upload_is_model(call->query) && bytes > limits->model_bytes)
        return REFUSE(refusal, HTTP_CONTENT_TOO_LARGE, "a model can have at most %" PRId64 " bytes",
                      limits->model_bytes);
    return bytes + uploads_waiting_bytes(call->service->state_folder) <= limits->spool_bytes ||
           REFUSE(refusal, HTTP_SERVICE_UNAVAILABLE,
                  "the uploads for a job can have at most %" PRId64 " bytes in all", limits->spool_bytes);
}

static struct reply post_upload(const struct call *call)
{
    struct stat body;
    uint64_t number = 0;
    if (fstat(call->upload, &body) != 0 || getrandom(&number, sizeof number, 0) != sizeof number)
        return reply_problem(HTTP_INTERNAL_SERVER_ERROR, "cannot name the upload: %m");
    struct reply refusal;
    bool is_model = upload_is_model(call->query);
    json_auto_t *findings = NULL;
    if (!admit(call, body.st_size, &refusal) ||
        !(findings = call_worker(call, is_model ? "check-model" : "check-matrix", 0, &refusal)))
        return refusal;

    char id[UPLOAD_ID_DIGITS + 1];
    snprintf(id, sizeof id, "%016" PRIx64, number);
    const char *name = call_text(call, "name");
    json_t *upload =
        json_pack("{s:s, s:s, s:I, s:b, s:o*, s:O*, s:O*, s:O*}", "id", id, "name", name ? name : id, "user",
                  (json_int_t)call->caller.user, "model", is_model, "reading", gather_reading(call->query),
                  "matrix", json_object_get(findings, "matrix"), "value_type",
                  json_object_get(findings, "value_type"), "warnings", json_object_get(findings, "warnings"));
    struct error error;
    if (!upload || upload_keep(call->service->state_folder, call->upload, upload, &error))
        return (struct reply){.status = HTTP_CREATED, .json = upload};
    json_decref(upload);
    return reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
}

static struct reply delete_upload(const struct call *call)
{
    struct error error;
    json_t *upload = upload_look_up(call->service->state_folder, call->caller.user, call->subject, &error);
    if (!upload)
        return reply_error(HTTP_NOT_FOUND, &error);
    upload_remove(call->service->state_folder, call->subject);
    return reply_json(upload);
}

static const struct route routes[] = {
    {"POST", "/v1/uploads", ACCESS_ADMINISTRATOR, ACCEPTS_FILE, upload_parameters, .handle = post_upload,
     .question = &check_question},
    {"DELETE", "/v1/uploads/{id}", ACCESS_ADMINISTRATOR, ACCEPTS_NOTHING, NULL, .handle = delete_upload},
    {0},
};

static const struct task_kind tasks[] = {
    {"check-matrix", task_check_matrix}, {"check-model", task_check_model}, {0}};

const struct area uploads_area = {.routes = routes, .tasks = tasks};
