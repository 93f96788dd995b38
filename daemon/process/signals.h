/* The signals that stop and reload the daemon, and the deadline that follows a stop. */
#ifndef SPMV_DAEMON_PROCESS_SIGNALS_H
#define SPMV_DAEMON_PROCESS_SIGNALS_H

#include "kernels/base/error.h"

#include <pthread.h>

struct signals {
    int stop, reload; /* readable while such a signal is pending; nobody takes a stop */
    int finished;     /* ends the watcher */
    pthread_t watcher;
    pthread_mutex_t turn;
    void (*interrupt)(void *context);
    void *context;
};

enum signal_news { SIGNAL_NONE, SIGNAL_RELOAD, SIGNAL_STOP };

/* Before any other thread starts, so that all inherit the mask. From now on a stop signal ends the process
 * within five seconds, whatever it is waiting for. */
bool signals_open(struct signals *signals, struct error *error);

/* Until this is called with NULL, a stop signal has `interrupt` called at once, on any thread. */
void signals_interrupt(struct signals *signals, void (*interrupt)(void *context), void *context);

/* For ever, if `seconds` is negative. */
enum signal_news signals_wait(const struct signals *signals, double seconds);

bool signals_stopping(const struct signals *signals);

void signals_close(struct signals *signals);

#endif
