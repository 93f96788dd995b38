/* The threads that run work items for the server's thread, which must never wait. They start when they are
 * needed, and sleep without a timer. */
#ifndef SPMV_DAEMON_HTTP_SERVER_THREAD_POOL_H
#define SPMV_DAEMON_HTTP_SERVER_THREAD_POOL_H

#include "kernels/base/error.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/queue.h>

/* Work items that only compute share a few threads. Each of those that may wait gets its own. */
enum lane_name { LANE_QUICK, LANE_WAITING, LANE_COUNT };

struct work_item {
    TAILQ_ENTRY(work_item) queue;
    uint64_t turn;
    void (*run)(void *context); /* on a thread of the pool */
    /* Afterwards, in thread_pool_collect. May be NULL, and `run` then owns the item. */
    void (*finish)(void *context);
    void *context;
};

TAILQ_HEAD(work_items, work_item);

struct lane {
    struct thread_pool *pool;
    struct work_items queued;
    pthread_cond_t has_item;
    int queued_count, threads, idle_threads;
    int threads_max, idle_threads_max;
    uint64_t turn; /* of the item that started last */
};

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t thread_left;
    struct lane lanes[LANE_COUNT];
    struct work_items done;
    int done_event; /* readable when there is something to collect */
    bool closing;
};

/* Call thread_pool_close even if it fails. */
bool thread_pool_open(struct thread_pool *pool, int quick_threads, struct error *error);

/* Senders take turns, so that one's many items do not delay another's few: `turn` is the sender's own, and
 * starts at 0. False if no thread can be had. */
bool thread_pool_submit(struct thread_pool *pool, enum lane_name name, struct work_item *item,
                        uint64_t *turn);

void thread_pool_collect(struct thread_pool *pool);

/* Waits for the items that remain. */
void thread_pool_close(struct thread_pool *pool);

#endif
