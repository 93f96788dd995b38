#include "daemon/jobs/jobs.h"

#include "daemon/explain/job.h"
#include "daemon/jobs/bench.h"
#include "daemon/jobs/uploads.h"
#include "daemon/log.h"
#include "daemon/machines/probing.h"
#include "daemon/training/training.h"
#include "kernels/base/numbers.h"
#include "profiler/json/fields.h"

#include <inttypes.h>
#include <malloc.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

static const struct job_kind *const kinds[] = {&training_kind, &probe_kind, &explain_kind, &bench_kind};

static const struct job_kind *find_kind(const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(name, kinds[i]->name) == 0)
            return kinds[i];
    error_set(error, ERROR_INVALID, "there is no \"kind\" of job named \"%s\"", name);
    return NULL;
}

bool jobs_kind_is_private(const char *name)
{
    const struct job_kind *kind = find_kind(name, NULL);
    return !kind || kind->is_private;
}

void jobs_open(struct jobs *jobs)
{
    *jobs = (struct jobs){.cancel_event = -1};
    pthread_mutex_init(&jobs->changing, NULL);
    pthread_mutex_init(&jobs->saving, NULL);
}

void jobs_close(struct jobs *jobs)
{
    pthread_mutex_destroy(&jobs->saving);
    pthread_mutex_destroy(&jobs->changing);
}

int64_t jobs_running(struct jobs *jobs)
{
    return jobs->running_id;
}

static void conclude(struct stint *stint, bool succeeded, const struct error *cause)
{
    struct job *job = &stint->job;
    struct pollfd cancellation = {.fd = stint->service->jobs.cancel_event, .events = POLLIN};
    if (succeeded) {
        job->state = JOB_DONE;
        job->progress = 1;
    } else if (!stint->stopped) {
        job->state = JOB_FAILED;
        job->failure = *cause;
    } else if (poll(&cancellation, 1, 0) > 0) {
        job->state = JOB_CANCELLED;
    }
    log_line("job %" PRId64 " %s%s%s", job->id,
             job->state == JOB_RUNNING ? "will go on at the next start" : job_state_names[job->state],
             job->state == JOB_FAILED ? ": " : "", job->failure.message);
    if (succeeded)
        uploads_release(stint->service, job->uploads);
    struct error error;
    stint->ended = true;
    if (!stint_save(stint, &error))
        log_line("cannot save job %" PRId64 ": %s", job->id, error.message);
}

static void *work(void *context)
{
    struct stint *stint = context;
    struct error error;
    const struct job_kind *kind = find_kind(stint->job.kind, &error);
    conclude(stint, kind && kind->run(stint, &error), &error);
    job_free(&stint->job);
    free(stint);
    malloc_trim(0);
    return NULL;
}

void jobs_wait(struct service *service)
{
    struct jobs *jobs = &service->jobs;
    if (jobs->has_thread)
        pthread_join(jobs->thread, NULL);
    if (jobs->cancel_event >= 0)
        close(jobs->cancel_event);
    jobs->has_thread = false;
    jobs->cancel_event = -1;
}

/* Saves the job as running. On success its thread has taken it over, and only its id is left. */
static bool launch(struct service *service, struct job *job, struct error *error)
{
    struct jobs *jobs = &service->jobs;
    jobs_wait(service);
    if ((jobs->cancel_event = eventfd(0, EFD_CLOEXEC)) < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot create an event descriptor: %m");
    struct stint *stint = malloc(sizeof *stint);
    if (!stint)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for a job");
    job->state = JOB_RUNNING;
    job->failure = (struct error){0};
    *stint = (struct stint){.service = service, .job = *job, .origin = clock_seconds() - job->seconds_spent};
    if (stint_save(stint, error)) {
        int64_t id = stint->job.id;
        log_line("job %" PRId64 " %s: %s", id, job->id ? "goes on" : "starts", job->kind);
        int failure = pthread_create(&jobs->thread, NULL, work, stint);
        if ((jobs->has_thread = failure == 0)) {
            *job = (struct job){.id = id};
            return true;
        }
        error_set(error, ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));
        conclude(stint, false, error);
    }
    free(stint);
    return false;
}

static bool check_idle(struct jobs *jobs, struct error *error)
{
    int64_t id = jobs_running(jobs);
    return !id ||
           FAIL(error, ERROR_NOT_APPLICABLE, "job %" PRId64 " is running, and only one runs at a time", id);
}

static bool has_member(const struct job_kind *kind, const char *name)
{
    for (const char *const *member = kind->members; member && *member; member++)
        if (strcmp(*member, name) == 0)
            return true;
    return strcmp(name, "kind") == 0 || strcmp(name, "uploads") == 0;
}

/* A misspelt budget would otherwise take the whole node for the default time. */
static bool check_members(const struct job_kind *kind, const json_t *request, struct error *error)
{
    json_t *object = (json_t *)request;
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member))
        if (!has_member(kind, json_object_iter_key(member)))
            return FAIL(error, ERROR_INVALID, "a job of kind %s has no such setting as \"%.60s\"", kind->name,
                        json_object_iter_key(member));
    return true;
}

static bool draw_up(struct service *service, const json_t *request, struct job *job, struct error *error)
{
    struct fields fields = fields_open(request, "a job", error);
    fields_text(&fields, "kind", job->kind, sizeof job->kind);
    const struct job_kind *kind = fields.failed ? NULL : find_kind(job->kind, error);
    job->warnings = json_array();
    return kind && check_members(kind, request, error) &&
           (job->uploads =
                uploads_look_up(service, job->user_id, json_object_get(request, "uploads"), error)) &&
           kind->prepare(request, job, error);
}

bool jobs_start(struct service *service, uid_t user, const json_t *request, int64_t *id, struct error *error)
{
    struct job job = {.machine_id = service->machine_id, .user_id = user, .created_at = time(NULL)};
    pthread_mutex_lock(&service->jobs.changing);
    bool started = check_idle(&service->jobs, error) && draw_up(service, request, &job, error) &&
                   uploads_claim(service, job.uploads, error) && launch(service, &job, error);
    pthread_mutex_unlock(&service->jobs.changing);
    *id = job.id;
    job_free(&job);
    return started;
}

/* Only the newest job still has its uploads. */
static bool check_resumable(const struct job *newest, int64_t id, struct error *error)
{
    if (newest->id != id)
        return FAIL(error, ERROR_NOT_APPLICABLE, "only the newest job can be resumed, which is %" PRId64,
                    newest->id);
    return newest->state != JOB_DONE || FAIL(error, ERROR_NOT_APPLICABLE, "job %" PRId64 " is done", id);
}

bool jobs_resume(struct service *service, int64_t id, struct error *error)
{
    struct job job = {0};
    pthread_mutex_lock(&service->jobs.changing);
    bool resumed = jobs_running(&service->jobs) == id ||
                   (check_idle(&service->jobs, error) &&
                    database_load_job(service->database, service->machine_id, INT64_MAX, &job, error) &&
                    check_resumable(&job, id, error) && launch(service, &job, error));
    pthread_mutex_unlock(&service->jobs.changing);
    job_free(&job);
    return resumed;
}

bool jobs_cancel(struct service *service, int64_t id, struct error *error)
{
    struct jobs *jobs = &service->jobs;
    pthread_mutex_lock(&jobs->changing);
    bool running = jobs_running(jobs) == id;
    if (running) {
        eventfd_write(jobs->cancel_event, 1);
        jobs_wait(service);
    }
    pthread_mutex_unlock(&jobs->changing);
    return running || FAIL(error, ERROR_NOT_APPLICABLE, "job %" PRId64 " is not running", id);
}

bool jobs_look(struct service *service, int64_t id, struct job *job, struct error *error)
{
    struct jobs *jobs = &service->jobs;
    pthread_mutex_lock(&jobs->saving);
    bool loaded = database_load_job(service->database, service->machine_id, id, job, error);
    if (job->id && job->id == jobs->running_id) {
        job->seconds_spent += clock_seconds() - jobs->saved_at;
    } else if (job->id && job->state == JOB_RUNNING && !workers_stopping(&service->workers)) {
        job->state = JOB_FAILED;
        error_set(&job->failure, ERROR_SYSTEM, "its record could not be written; the daemon's log says why");
    }
    pthread_mutex_unlock(&jobs->saving);
    return loaded;
}

void jobs_release_forgotten(struct service *service)
{
    struct job newest;
    struct error error;
    if (database_load_job(service->database, service->machine_id, INT64_MAX, &newest, &error))
        for (size_t i = 0; i < json_array_size(newest.uploads); i++) {
            const json_t *upload = json_array_get(newest.uploads, i);
            if (!upload_is_model(upload) && !json_object_get(upload, "matrix"))
                upload_release(service, upload);
        }
    job_free(&newest);
}

void jobs_go_on(struct service *service)
{
    uploads_sweep(service);
    struct job job;
    struct error error;
    if (!database_load_job(service->database, service->machine_id, INT64_MAX, &job, &error) ||
        (job.id && job.state == JOB_RUNNING && !launch(service, &job, &error)))
        log_line("cannot go on with the last job: %s", error.message);
    job_free(&job);
}
