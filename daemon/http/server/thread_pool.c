#include "daemon/http/server/thread_pool.h"

#include <limits.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { STACK_BYTES = 2 << 20, IDLE_WAITING_THREADS = 4 };

bool thread_pool_open(struct thread_pool *pool, int quick_threads, struct error *error)
{
    *pool = (struct thread_pool){
        .lanes = {
            [LANE_QUICK] = {.threads_max = quick_threads, .idle_threads_max = quick_threads},
            [LANE_WAITING] = {.threads_max = INT_MAX, .idle_threads_max = IDLE_WAITING_THREADS},
        }};
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->thread_left, NULL);
    TAILQ_INIT(&pool->done);
    for (struct lane *lane = pool->lanes; lane < pool->lanes + LANE_COUNT; lane++) {
        lane->pool = pool;
        TAILQ_INIT(&lane->queued);
        pthread_cond_init(&lane->has_item, NULL);
    }
    pool->done_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return pool->done_event >= 0 || FAIL(error, ERROR_SYSTEM, "cannot create an event descriptor: %m");
}

/* With the lock held. NULL if the thread is to end. */
static struct work_item *await_item(struct lane *lane)
{
    while (TAILQ_EMPTY(&lane->queued)) {
        if (lane->pool->closing || lane->idle_threads >= lane->idle_threads_max)
            return NULL;
        lane->idle_threads++;
        pthread_cond_wait(&lane->has_item, &lane->pool->lock);
        lane->idle_threads--;
    }
    struct work_item *item = TAILQ_FIRST(&lane->queued);
    TAILQ_REMOVE(&lane->queued, item, queue);
    lane->queued_count--;
    lane->turn = item->turn;
    return item;
}

static void *run_items(void *context)
{
    struct lane *lane = context;
    struct thread_pool *pool = lane->pool;
    pthread_mutex_lock(&pool->lock);
    for (struct work_item *item; (item = await_item(lane));) {
        pthread_mutex_unlock(&pool->lock);
        bool reports = item->finish;
        item->run(item->context);
        pthread_mutex_lock(&pool->lock);
        if (!reports)
            continue;
        bool is_first = TAILQ_EMPTY(&pool->done);
        TAILQ_INSERT_TAIL(&pool->done, item, queue);
        if (is_first) {
            /* The server's thread will want the lock as soon as it wakes. */
            pthread_mutex_unlock(&pool->lock);
            eventfd_write(pool->done_event, 1);
            pthread_mutex_lock(&pool->lock);
        }
    }
    lane->threads--;
    pthread_cond_signal(&pool->thread_left);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void add_thread(struct lane *lane)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    lane->threads += pthread_create(&thread, &attributes, run_items, lane) == 0;
    pthread_attr_destroy(&attributes);
}

static void enqueue(struct lane *lane, struct work_item *item, uint64_t *turn)
{
    item->turn = *turn = (*turn > lane->turn ? *turn : lane->turn) + 1;
    struct work_item *before = TAILQ_LAST(&lane->queued, work_items);
    while (before && before->turn > item->turn)
        before = TAILQ_PREV(before, work_items, queue);
    if (before)
        TAILQ_INSERT_AFTER(&lane->queued, before, item, queue);
    else
        TAILQ_INSERT_HEAD(&lane->queued, item, queue);
    lane->queued_count++;
}

bool thread_pool_submit(struct thread_pool *pool, enum lane_name name, struct work_item *item, uint64_t *turn)
{
    struct lane *lane = &pool->lanes[name];
    pthread_mutex_lock(&pool->lock);
    if (lane->queued_count >= lane->idle_threads && lane->threads < lane->threads_max)
        add_thread(lane);
    bool has_thread = lane->threads > 0;
    if (has_thread)
        enqueue(lane, item, turn);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&lane->has_item);
    return has_thread;
}

void thread_pool_collect(struct thread_pool *pool)
{
    eventfd_read(pool->done_event, &(eventfd_t){0});
    struct work_items done = TAILQ_HEAD_INITIALIZER(done);
    pthread_mutex_lock(&pool->lock);
    TAILQ_CONCAT(&done, &pool->done, queue);
    pthread_mutex_unlock(&pool->lock);
    for (struct work_item *item = TAILQ_FIRST(&done), *next; item; item = next) {
        next = TAILQ_NEXT(item, queue);
        item->finish(item->context);
    }
}

void thread_pool_close(struct thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    for (struct lane *lane = pool->lanes; lane < pool->lanes + LANE_COUNT; lane++) {
        pthread_cond_broadcast(&lane->has_item);
        while (lane->threads > 0)
            pthread_cond_wait(&pool->thread_left, &pool->lock);
        pthread_cond_destroy(&lane->has_item);
    }
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&pool->thread_left);
    pthread_mutex_destroy(&pool->lock);
    if (pool->done_event >= 0)
        close(pool->done_event);
}
