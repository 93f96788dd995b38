#include "daemon/jobs/run.h"

#include "daemon/jobs/uploads.h"
#include "daemon/process/log.h"
#include "profiler/json/fields.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <unistd.h>

enum { WARNINGS_MAX = 100, WARNING_BYTES = 900, CRASHES_MAX = 3 };

/* Only a job that is done shows more. */
#define RUNNING_PROGRESS_MAX 0.99

double job_run_seconds_spent(const struct job_run *run)
{
    return clock_seconds() - run->origin;
}

bool job_run_save(struct job_run *run, struct error *error)
{
    struct job *job = &run->job;
    struct jobs *jobs = run->jobs;
    pthread_mutex_lock(&jobs->saving);
    double now = clock_seconds();
    job->seconds_spent = now - run->origin;
    job->progress =
        fmax(job->progress, fmin(job->seconds_spent / job->seconds_planned, RUNNING_PROGRESS_MAX));
    bool saved = database_save_job(run->jobs->database, job, error);
    if (saved) {
        jobs->saved_at = now;
        jobs->running_id = job->id;
    }
    if (run->ended)
        jobs->running_id = 0;
    pthread_mutex_unlock(&jobs->saving);
    return saved;
}

bool job_run_enter(struct job_run *run, const char *phase, struct error *error)
{
    snprintf(run->job.phase, sizeof run->job.phase, "%s", phase);
    return job_run_save(run, error);
}

static void keep_warning(struct job *job, const char *warning)
{
    size_t count = json_array_size(job->warnings);
    if (count <= WARNINGS_MAX)
        json_array_append_new(
            job->warnings,
            text_to_json(count < WARNINGS_MAX ? warning : "there are more in the daemon's log"));
}

void job_run_warn(struct job_run *run, const char *format, ...)
{
    char warning[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning, sizeof warning, format, arguments);
    va_end(arguments);
    log_line("job %" PRId64 ": %s", run->job.id, warning);
    keep_warning(&run->job, warning);
}

void job_run_warn_of_upload(struct job_run *run, const char *name, const char *what, const char *cause)
{
    char warning[WARNING_BYTES];
    snprintf(warning, sizeof warning, "%s %s: %s", name, what, cause);
    log_line("job %" PRId64 ": an upload %s: %s", run->job.id, what, cause);
    keep_warning(&run->job, warning);
}

bool job_run_pause(const struct job_run *run, double seconds)
{
    struct pollfd stops[] = {{.fd = run->jobs->workers->stop_event, .events = POLLIN},
                             {.fd = run->jobs->cancel_event, .events = POLLIN}};
    return poll(stops, 2, (int)(1e3 * seconds)) <= 0;
}

enum outcome job_run_work(struct job_run *run, const char *task, json_t *arguments, int input,
                          struct supervision supervision, json_t **result, struct error *error)
{
    struct jobs *jobs = run->jobs;
    arguments = with_member(arguments, "memory_bytes", json_integer(worker_memory_bytes(jobs->limits)));
    struct assignment assignment = {
        .task = task, .arguments = arguments, .input = input, .seconds = jobs->limits->worker_seconds};
    supervision.cancel_event = jobs->cancel_event;
    enum outcome outcome = workers_supervise(jobs->workers, &assignment, &supervision, result, error);
    json_decref(arguments);
    run->stopped = outcome == OUTCOME_STOPPED;
    return outcome;
}

enum outcome job_run_work_on(struct job_run *run, const char *task, json_t *arguments, const json_t *upload,
                             struct supervision supervision, json_t **result, struct error *error)
{
    int file = upload_open(run->jobs->state_folder, upload, error);
    if (file < 0) {
        json_decref(arguments);
        return OUTCOME_REFUSED;
    }
    json_t *reading = json_object_get(upload, "reading");
    arguments = with_member(arguments, "reading", reading ? json_incref(reading) : json_null());
    enum outcome outcome = job_run_work(run, task, arguments, file, supervision, result, error);
    close(file);
    return outcome;
}

bool job_run_survive(struct job_run *run, enum outcome outcome, const char *doing, struct error *error)
{
    if (outcome != OUTCOME_CRASHED && outcome != OUTCOME_SILENT)
        return false;
    struct error cause = *error;
    job_run_warn(run, "a worker was lost while %s: %s", doing, cause.message);
    return ++run->crashes < CRASHES_MAX ||
           FAIL(error, ERROR_SYSTEM, "%d workers were lost; of the last, %s", run->crashes, cause.message);
}
