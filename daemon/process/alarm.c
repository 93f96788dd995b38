#include "daemon/process/alarm.h"

#include <string.h>
#include <time.h>

void condition_init_monotonic(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

static void destroy(struct alarm *alarm)
{
    pthread_cond_destroy(&alarm->changed);
    pthread_mutex_destroy(&alarm->lock);
}

bool alarm_start(struct alarm *alarm, void *(*run)(void *context), void *context, struct error *error)
{
    pthread_mutex_init(&alarm->lock, NULL);
    condition_init_monotonic(&alarm->changed);
    int failure = pthread_create(&alarm->thread, NULL, run, context);
    if (failure)
        destroy(alarm);
    return !failure || FAIL(error, ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));
}

void alarm_ring(struct alarm *alarm)
{
    pthread_mutex_lock(&alarm->lock);
    if (!alarm->rung)
        pthread_cond_signal(&alarm->changed);
    alarm->rung = true;
    pthread_mutex_unlock(&alarm->lock);
}

bool alarm_wait(struct alarm *alarm)
{
    pthread_mutex_lock(&alarm->lock);
    while (!alarm->rung && !alarm->stopping)
        pthread_cond_wait(&alarm->changed, &alarm->lock);
    alarm->rung = false;
    pthread_mutex_unlock(&alarm->lock);
    return !alarm->stopping;
}

bool alarm_sleep(struct alarm *alarm, int seconds)
{
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    due.tv_sec += seconds;
    pthread_mutex_lock(&alarm->lock);
    while (!alarm->stopping && pthread_cond_timedwait(&alarm->changed, &alarm->lock, &due) == 0)
        continue;
    pthread_mutex_unlock(&alarm->lock);
    return !alarm->stopping;
}

void alarm_stop(struct alarm *alarm)
{
    pthread_mutex_lock(&alarm->lock);
    alarm->stopping = true;
    pthread_cond_signal(&alarm->changed);
    pthread_mutex_unlock(&alarm->lock);
    pthread_join(alarm->thread, NULL);
    destroy(alarm);
}
