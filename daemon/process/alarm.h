/* How a thread that works behind the requests sleeps until there is something to do. */
#ifndef SPMV_DAEMON_PROCESS_ALARM_H
#define SPMV_DAEMON_PROCESS_ALARM_H

#include "kernels/base/error.h"

#include <pthread.h>
#include <stdatomic.h>

/* For timed waits that a change of the date does not move. */
void condition_init_monotonic(pthread_cond_t *condition);

struct alarm {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool rung;
    atomic_bool stopping;
};

bool alarm_start(struct alarm *alarm, void *(*run)(void *context), void *context, struct error *error);

void alarm_ring(struct alarm *alarm);

/* Until it rings, or has rung since the last wait. Both are false once the thread is to stop. */
bool alarm_wait(struct alarm *alarm);
bool alarm_sleep(struct alarm *alarm, int seconds);

/* Waits for the thread to end. */
void alarm_stop(struct alarm *alarm);

#endif
