#include "daemon/jobs/stint.h"

#include "daemon/log.h"
#include "profiler/json/fields.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdarg.h>

enum { WARNINGS_MAX = 100, WARNING_BYTES = 900, CRASHES_MAX = 3 };

/* Only a job that is done shows more. */
#define RUNNING_PROGRESS_MAX 0.99

double stint_seconds_spent(const struct stint *stint)
{
    return clock_seconds() - stint->origin;
}

bool stint_save(struct stint *stint, struct error *error)
{
    struct job *job = &stint->job;
    struct jobs *jobs = &stint->service->jobs;
    pthread_mutex_lock(&jobs->saving);
    double now = clock_seconds();
    job->seconds_spent = now - stint->origin;
    job->progress =
        fmax(job->progress, fmin(job->seconds_spent / job->seconds_planned, RUNNING_PROGRESS_MAX));
    bool saved = database_save_job(stint->service->database, job, error);
    if (saved) {
        jobs->saved_at = now;
        jobs->running_id = job->id;
    }
    if (stint->ended)
        jobs->running_id = 0;
    pthread_mutex_unlock(&jobs->saving);
    return saved;
}

bool stint_enter(struct stint *stint, const char *phase, struct error *error)
{
    snprintf(stint->job.phase, sizeof stint->job.phase, "%s", phase);
    return stint_save(stint, error);
}

static void keep_warning(struct job *job, const char *warning)
{
    size_t count = json_array_size(job->warnings);
    if (count <= WARNINGS_MAX)
        json_array_append_new(
            job->warnings,
            text_to_json(count < WARNINGS_MAX ? warning : "there are more in the daemon's log"));
}

void stint_warn(struct stint *stint, const char *format, ...)
{
    char warning[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning, sizeof warning, format, arguments);
    va_end(arguments);
    log_line("job %" PRId64 ": %s", stint->job.id, warning);
    keep_warning(&stint->job, warning);
}

void stint_warn_of_upload(struct stint *stint, const char *name, const char *what, const char *cause)
{
    char warning[WARNING_BYTES];
    snprintf(warning, sizeof warning, "%s %s: %s", name, what, cause);
    log_line("job %" PRId64 ": an upload %s: %s", stint->job.id, what, cause);
    keep_warning(&stint->job, warning);
}

bool stint_pause(const struct stint *stint, double seconds)
{
    struct pollfd stops[] = {{.fd = stint->service->workers.stop_event, .events = POLLIN},
                             {.fd = stint->service->jobs.cancel_event, .events = POLLIN}};
    return poll(stops, 2, (int)(1e3 * seconds)) <= 0;
}

enum outcome stint_work(struct stint *stint, const char *task, json_t *arguments, int input,
                        struct supervision supervision, json_t **result, struct error *error)
{
    struct service *service = stint->service;
    arguments = with_member(arguments, "memory_bytes", json_integer(service_worker_bytes(service)));
    struct assignment assignment = {
        .task = task, .arguments = arguments, .input = input, .seconds = service->limits.worker_seconds};
    supervision.cancel_event = service->jobs.cancel_event;
    enum outcome outcome = workers_supervise(&service->workers, &assignment, &supervision, result, error);
    json_decref(arguments);
    stint->stopped = outcome == OUTCOME_STOPPED;
    return outcome;
}

bool stint_survive(struct stint *stint, enum outcome outcome, const char *doing, struct error *error)
{
    if (outcome != OUTCOME_CRASHED && outcome != OUTCOME_SILENT)
        return false;
    struct error cause = *error;
    stint_warn(stint, "a worker was lost while %s: %s", doing, cause.message);
    return ++stint->crashes < CRASHES_MAX ||
           FAIL(error, ERROR_SYSTEM, "%d workers were lost; of the last, %s", stint->crashes, cause.message);
}
