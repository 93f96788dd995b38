#include "daemon/jobs/matrix_job.h"

#include "daemon/jobs/uploads.h"
#include "profiler/json/fields.h"

#include <unistd.h>

bool matrix_job_prepare(const json_t *request, struct job *job, double seconds_planned, struct error *error)
{
    if (json_array_size(job->uploads) != 1 || upload_is_model(json_array_get(job->uploads, 0)))
        return FAIL(error, ERROR_INVALID, "\"uploads\" must name one matrix");
    job->seconds_planned = seconds_planned;
    snprintf(job->phase, sizeof job->phase, "measuring");
    job->results = json_object();
    job->settings = json_deep_copy(request);
    json_object_del(job->settings, "kind");
    json_object_del(job->settings, "uploads");
    return (job->settings && job->results) || FAIL(error, ERROR_NO_MEMORY, "out of memory for a job");
}

static bool hear_progress(void *context, const json_t *news, struct error *error)
{
    struct job_run *run = context;
    double share_done = json_number_value(json_object_get(news, "share_done"));
    if (share_done > 0)
        run->job.seconds_planned = job_run_seconds_spent(run) / share_done;
    return job_run_save(run, error);
}

json_t *matrix_job_run(struct job_run *run, const char *task, json_t *more, struct error *error)
{
    const json_t *upload = json_array_get(run->job.uploads, 0);
    json_t *reading = json_object_get(upload, "reading"), *result = NULL;
    json_t *arguments = with_member(more, "reading", reading ? json_incref(reading) : json_null());
    int file = upload_open(run->jobs->state_folder, upload, error);
    if (file < 0) {
        json_decref(arguments);
        return NULL;
    }
    struct supervision supervision = {.bind_threads = true, .hear = hear_progress, .context = run};
    enum outcome outcome = job_run_work(run, task, arguments, file, supervision, &result, error);
    close(file);
    return outcome == OUTCOME_DONE ? result : NULL;
}
