#include "daemon/service/monitor.h"

#include "daemon/process/alarm.h"
#include "daemon/process/log.h"
#include "kernels/base/numbers.h"
#include "profiler/core/measure/timing.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LEASE_SECONDS 10.0
#define WATCHED_INTERVAL_SECONDS 1.0
#define FIRST_SAMPLE_SECONDS 0.25 /* 25 of the kernel's ticks */

/* Samples wait in memory, so that the disk is synced seldom. A crash loses no more than these. */
enum { UNSAVED_SECONDS_MAX = 300, UNSAVED_MAX = 300 };

struct monitor {
    pthread_mutex_t lock; /* of all that follows */
    pthread_cond_t changed;
    pthread_t thread;
    bool joinable, running, stopping;
    double watched_until; /* a time of clock_seconds */
    double sampled_at;    /* likewise, or 0 if this thread has yet to sample */
    const char *reasons[GAUGE_COUNT];
    int unsaved_count;
    struct load_sample *unsaved[UNSAVED_MAX];
};

static int64_t wall_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

static struct load_retention retention(const struct service *service)
{
    return (struct load_retention){wall_clock_ms() - 1000 * service->settings->monitor_retention_seconds,
                                   LOAD_SAMPLES_BYTES_MAX};
}

static bool is_watched(const struct monitor *monitor)
{
    return clock_seconds() < monitor->watched_until;
}

static double interval_seconds(const struct service *service)
{
    return is_watched(service->monitor) ? WATCHED_INTERVAL_SECONDS
                                        : (double)service->settings->monitor_interval_seconds;
}

static void wait_for_change(struct monitor *monitor, double until)
{
    struct timespec deadline = {.tv_sec = (time_t)until, .tv_nsec = (long)(fmod(until, 1) * 1e9)};
    pthread_cond_timedwait(&monitor->changed, &monitor->lock, &deadline);
}

/* What cannot be written is dropped, since memory is bounded too. */
static void save(struct service *service)
{
    struct monitor *monitor = service->monitor;
    struct error error;
    if (!database_save_load(service->database, monitor->unsaved, monitor->unsaved_count, retention(service),
                            &error))
        log_warning("cannot store the load: %s", error.message);
    while (monitor->unsaved_count > 0)
        free(monitor->unsaved[--monitor->unsaved_count]);
}

static void take_sample(struct service *service, struct sampler *sampler)
{
    struct monitor *monitor = service->monitor;
    monitor->sampled_at = clock_seconds();
    struct load_sample *sample = sampler_take(sampler, monitor->sampled_at, wall_clock_ms());
    pthread_cond_broadcast(&monitor->changed);
    if (!sample)
        return;
    memcpy(monitor->reasons, sampler->reasons, sizeof monitor->reasons);
    /* If the clock was set back. */
    while (monitor->unsaved_count > 0 &&
           monitor->unsaved[monitor->unsaved_count - 1]->time_ms >= sample->time_ms)
        free(monitor->unsaved[--monitor->unsaved_count]);
    monitor->unsaved[monitor->unsaved_count++] = sample;
    if (monitor->unsaved_count == UNSAVED_MAX ||
        sample->time_ms - monitor->unsaved[0]->time_ms >= INT64_C(1000) * UNSAVED_SECONDS_MAX)
        save(service);
}

static void *keep_sampling(void *context)
{
    struct service *service = context;
    struct monitor *monitor = service->monitor;
    pthread_setname_np(pthread_self(), "spmvd-monitor");
    struct sampler sampler;
    double opened_at = clock_seconds();
    sampler_open(&sampler, opened_at);

    pthread_mutex_lock(&monitor->lock);
    while (!monitor->stopping && (service->settings->monitoring || is_watched(monitor))) {
        double now = clock_seconds();
        double due = monitor->sampled_at > 0 ? monitor->sampled_at + interval_seconds(service)
                                             : opened_at + FIRST_SAMPLE_SECONDS;
        if (now >= due) {
            take_sample(service, &sampler);
        } else {
            energy_meter_read(&sampler.meter);
            wait_for_change(monitor, fmin(due, now + ENERGY_READ_SECONDS_MAX));
        }
    }
    save(service);
    monitor->running = false;
    pthread_cond_broadcast(&monitor->changed);
    pthread_mutex_unlock(&monitor->lock);
    sampler_close(&sampler);
    return NULL;
}

/* With the lock held. A thread that is no longer running will not take it again, so it can be joined. */
static bool ensure_running(struct service *service, struct error *error)
{
    struct monitor *monitor = service->monitor;
    if (monitor->running)
        return true;
    if (monitor->joinable)
        pthread_join(monitor->thread, NULL);
    monitor->sampled_at = 0;
    int failure = pthread_create(&monitor->thread, NULL, keep_sampling, service);
    monitor->running = monitor->joinable = failure == 0;
    return failure == 0 || FAIL(error, ERROR_SYSTEM, "cannot start monitoring: %s", strerror(failure));
}

static bool follow_settings(struct service *service, struct error *error)
{
    struct monitor *monitor = service->monitor;
    pthread_mutex_lock(&monitor->lock);
    bool followed = !service->settings->monitoring || ensure_running(service, error);
    pthread_cond_broadcast(&monitor->changed);
    pthread_mutex_unlock(&monitor->lock);
    return followed;
}

bool monitor_start(struct service *service, struct error *error)
{
    struct monitor *monitor = service->monitor = calloc(1, sizeof *monitor);
    if (!monitor)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    condition_init_monotonic(&monitor->changed);
    pthread_mutex_init(&monitor->lock, NULL);
    for (int i = 0; i < GAUGE_COUNT; i++)
        monitor->reasons[i] = "nothing has been sampled since the daemon started";
    save(service); /* which drops what has grown too old */
    return follow_settings(service, error);
}

void monitor_stop(struct service *service)
{
    struct monitor *monitor = service->monitor;
    if (!monitor)
        return;
    pthread_mutex_lock(&monitor->lock);
    monitor->stopping = true;
    pthread_cond_broadcast(&monitor->changed);
    pthread_mutex_unlock(&monitor->lock);
    if (monitor->joinable)
        pthread_join(monitor->thread, NULL);
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->lock);
    free(monitor);
    service->monitor = NULL;
}

void monitor_reload(struct service *service)
{
    struct error error;
    if (service->monitor && !follow_settings(service, &error))
        log_warning("%s", error.message);
}

bool monitor_watch(struct service *service, struct error *error)
{
    struct monitor *monitor = service->monitor;
    double now = clock_seconds(), lease_end = now + LEASE_SECONDS;
    pthread_mutex_lock(&monitor->lock);
    if (!is_watched(monitor))
        pthread_cond_broadcast(&monitor->changed);
    monitor->watched_until = lease_end;
    bool running = ensure_running(service, error);
    double fresh_from = fmax(0, now - 2 * WATCHED_INTERVAL_SECONDS);
    while (monitor->running && monitor->sampled_at <= fresh_from && clock_seconds() < lease_end)
        wait_for_change(monitor, lease_end);
    pthread_mutex_unlock(&monitor->lock);
    return running;
}

struct monitor_status monitor_status(struct service *service)
{
    struct monitor *monitor = service->monitor;
    pthread_mutex_lock(&monitor->lock);
    struct monitor_status status = {.interval_seconds = interval_seconds(service)};
    memcpy(status.reasons, monitor->reasons, sizeof status.reasons);
    pthread_mutex_unlock(&monitor->lock);
    return status;
}

bool monitor_visit(struct service *service, int64_t after_ms, int64_t until_ms, load_visitor *visit,
                   void *context, struct error *error)
{
    struct monitor *monitor = service->monitor;
    after_ms = max64(after_ms, retention(service).after_ms);
    bool wanted = true;
    pthread_mutex_lock(&monitor->lock);
    for (int i = monitor->unsaved_count; wanted && i-- > 0;) {
        const struct load_sample *sample = monitor->unsaved[i];
        if (sample->time_ms <= after_ms)
            wanted = false;
        else if (sample->time_ms <= until_ms)
            wanted = visit(context, sample);
        until_ms = min64(until_ms, sample->time_ms - 1);
    }
    pthread_mutex_unlock(&monitor->lock);
    return !wanted || database_visit_load(service->database, after_ms, until_ms, visit, context, error);
}
