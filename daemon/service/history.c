#include "daemon/service/history.h"

#include "daemon/process/alarm.h"
#include "daemon/process/log.h"
#include "kernels/base/numbers.h"
#include "store/database/tables/history.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The writer lingers before each batch, which lets repeats fold and bounds what a flood can cost. */
enum { QUEUE_LENGTH = 2048, USER_QUEUE_LENGTH = 512, LINGER_SECONDS = 1, ROWS_AT_ONCE = 128 };

struct queue {
    int count;
    struct decision *decisions[QUEUE_LENGTH];
};

struct history {
    struct database *database;
    struct alarm writer;
    pthread_mutex_t writing; /* held from taking a batch until it is written; before `lock` */
    struct queue batch;
    bool failing;
    _Atomic int64_t dropped;

    pthread_mutex_t lock;
    struct queue waiting;
};

static void write_some(struct history *history, struct decision *const *decisions, int count)
{
    struct error error;
    bool saved = database_save_decisions(history->database, decisions, count, &error);
    /* A fault of the store is logged where it is watched. */
    if (!saved && !history->failing && database_condition(history->database).state == DATABASE_OK)
        log_line("cannot keep history: %s", error.message);
    history->failing = !saved;
    for (int i = 0; i < count; i++) {
        history->dropped += saved ? 0 : decisions[i]->requests;
        free(decisions[i]);
    }
}

static void write_waiting(struct history *history)
{
    struct queue *batch = &history->batch;
    pthread_mutex_lock(&history->writing);
    pthread_mutex_lock(&history->lock);
    *batch = history->waiting;
    history->waiting.count = 0;
    pthread_mutex_unlock(&history->lock);
    /* In parts, so that acknowledged writes get their turns. */
    for (int first = 0; first < batch->count; first += ROWS_AT_ONCE)
        write_some(history, batch->decisions + first, (int)min64(ROWS_AT_ONCE, batch->count - first));
    pthread_mutex_unlock(&history->writing);
}

static void *keep_writing(void *context)
{
    struct history *history = context;
    while (alarm_wait(&history->writer) && alarm_sleep(&history->writer, LINGER_SECONDS))
        write_waiting(history);
    write_waiting(history);
    return NULL;
}

/* Called with the lock. False if there is no room. */
static bool enqueue(struct history *history, const struct decision *decision)
{
    struct queue *queue = &history->waiting;
    int own = 0;
    for (int i = 0; i < queue->count; i++) {
        struct decision *earlier = queue->decisions[i];
        if (earlier->user_id != decision->user_id)
            continue;
        if (earlier->digest == decision->digest) {
            earlier->last_seen = decision->last_seen;
            earlier->requests++;
            return true;
        }
        own++;
    }
    struct decision *copy =
        own < USER_QUEUE_LENGTH && queue->count < QUEUE_LENGTH ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return false;
    *copy = *decision;
    queue->decisions[queue->count++] = copy;
    if (queue->count == 1)
        alarm_ring(&history->writer);
    return true;
}

/* Cuts a long name between characters, so that it is still UTF-8. */
static void copy_name(char copy[DECISION_NAME_BYTES], const char *name)
{
    size_t length = name ? strnlen(name, DECISION_NAME_BYTES - 1) : 0;
    while (length > 0 && (name[length] & 0xc0) == 0x80)
        length--;
    snprintf(copy, DECISION_NAME_BYTES, "%.*s", (int)length, name ? name : "");
}

void history_record(const struct call *call, const struct request *request, const struct advice *advice,
                    const char *machine, int64_t model)
{
    if (!call->caller.known)
        return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct decision decision = {
        .user_id = call->caller.user,
        .model = model,
        .request = *request,
        .has_features = !call->json || json_object_size(json_object_get(call->json, "features")) > 0,
        .choice_count = (int)min64(advice->count, DECISION_CHOICES),
        .baseline_seconds = advice->baseline_seconds,
        .requests = 1,
    };
    decision.first_seen = decision.last_seen = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    memcpy(decision.choices, advice->choices, decision.choice_count * sizeof *decision.choices);
    copy_name(decision.name, call_text(call, "name"));
    copy_name(decision.machine, machine);
    decision.digest = decision_digest(&decision);

    struct history *history = call->service->history;
    pthread_mutex_lock(&history->lock);
    history->dropped += !enqueue(history, &decision);
    pthread_mutex_unlock(&history->lock);
}

void history_flush(struct service *service)
{
    write_waiting(service->history);
}

int64_t history_dropped(struct service *service)
{
    return service->history->dropped;
}

bool history_start(struct service *service, struct error *error)
{
    struct history *history = malloc(sizeof *history);
    if (!history)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the history");
    *history = (struct history){service->database, .writing = PTHREAD_MUTEX_INITIALIZER,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!alarm_start(&history->writer, keep_writing, history, error)) {
        free(history);
        return false;
    }
    service->history = history;
    return true;
}

void history_stop(struct service *service)
{
    struct history *history = service->history;
    if (!history)
        return;
    alarm_stop(&history->writer);
    free(history);
    service->history = NULL;
}
