#include "daemon/process/signals.h"

#include "daemon/process/log.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { STOP_MILLISECONDS = 4800 };

/* 1 if the first is readable, else 2 if the second is, else 0. A descriptor may be -1. */
static int wait_for_either(int first, int second, int milliseconds)
{
    struct pollfd watched[] = {{.fd = first, .events = POLLIN}, {.fd = second, .events = POLLIN}};
    TEMP_FAILURE_RETRY(poll(watched, 2, milliseconds));
    return watched[0].revents ? 1 : watched[1].revents ? 2 : 0;
}

static void *keep_watch(void *context)
{
    struct signals *signals = context;
    if (wait_for_either(signals->finished, signals->stop, -1) != 2)
        return NULL;
    pthread_mutex_lock(&signals->turn);
    if (signals->interrupt)
        signals->interrupt(signals->context);
    pthread_mutex_unlock(&signals->turn);
    if (wait_for_either(signals->finished, -1, STOP_MILLISECONDS))
        return NULL;
    /* Every write that was acknowledged is already on the disk. */
    log_warning("stopping takes too long, so what is unfinished is left");
    _exit(EXIT_SUCCESS);
}

static int divert(int first, int second)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, first);
    sigaddset(&set, second);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

bool signals_open(struct signals *signals, struct error *error)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    *signals = (struct signals){.stop = divert(SIGTERM, SIGINT),
                                .reload = divert(SIGHUP, SIGHUP),
                                .finished = eventfd(0, EFD_CLOEXEC),
                                .turn = PTHREAD_MUTEX_INITIALIZER};
    int failure = signals->stop < 0 || signals->reload < 0 || signals->finished < 0
                      ? errno
                      : pthread_create(&signals->watcher, NULL, keep_watch, signals);
    return !failure || FAIL(error, ERROR_SYSTEM, "cannot wait for signals: %s", strerror(failure));
}

void signals_interrupt(struct signals *signals, void (*interrupt)(void *context), void *context)
{
    pthread_mutex_lock(&signals->turn);
    signals->interrupt = interrupt;
    signals->context = context;
    if (interrupt && signals_stopping(signals))
        interrupt(context);
    pthread_mutex_unlock(&signals->turn);
}

enum signal_news signals_wait(const struct signals *signals, double seconds)
{
    int milliseconds = seconds < 0 ? -1 : (int)ceil(1e3 * fmin(seconds, 86400));
    int ready = wait_for_either(signals->stop, signals->reload, milliseconds);
    struct signalfd_siginfo taken;
    if (ready == 2 && read(signals->reload, &taken, sizeof taken) > 0)
        return SIGNAL_RELOAD;
    return ready == 1 ? SIGNAL_STOP : SIGNAL_NONE;
}

bool signals_stopping(const struct signals *signals)
{
    return wait_for_either(signals->stop, -1, 0);
}

void signals_close(struct signals *signals)
{
    eventfd_write(signals->finished, 1);
    pthread_join(signals->watcher, NULL);
    close(signals->finished);
    close(signals->reload);
    close(signals->stop);
}
