#include "kernels/base/spare_threads.h"

#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

pid_t thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

bool thread_exists(pid_t id)
{
    return syscall(SYS_tgkill, getpid(), id, 0) == 0;
}

/* The variable is a number and a unit, by default K. Returns 0 if it is not set. */
static size_t stack_bytes(const char *variable)
{
    static const char units[] = "BbKkMmGg";
    char *text = getenv(variable);
    if (!text)
        return 0;
    size_t count = strtoul(text, &text, 10);
    const char *unit = strpbrk(text, units);
    return count << 10 * (unit ? (strchr(units, *unit) - units) / 2 : 1);
}

struct waiter {
    pthread_mutex_t *gate;
    pthread_t thread;
    pid_t id;
};

static void *wait_at_gate(void *context)
{
    struct waiter *waiter = context;
    waiter->id = thread_id();
    pthread_mutex_lock(waiter->gate);
    pthread_mutex_unlock(waiter->gate);
    return NULL;
}

/* The host program's signals are not for these threads. */
static int start_waiters(struct waiter *waiters, int wanted, pthread_mutex_t *gate)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, stack_bytes("OMP_STACKSIZE")) != 0)
        pthread_attr_setstacksize(&attributes, stack_bytes("GOMP_STACKSIZE"));
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int started = 0;
    for (; started < wanted; started++) {
        waiters[started] = (struct waiter){.gate = gate};
        if (pthread_create(&waiters[started].thread, &attributes, wait_at_gate, &waiters[started]) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

int spare_threads(int wanted)
{
    struct waiter *waiters = alloca(wanted * sizeof *waiters);
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&gate);
    int started = start_waiters(waiters, wanted, &gate);
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++) {
        pthread_join(waiters[i].thread, NULL);
        while (thread_exists(waiters[i].id))
            sched_yield();
    }
    return started;
}

/* The lock is on a folder that the ranks of a launcher have in common, and that no other user can open. */
int spare_threads_take_turn(void)
{
    enum { TRIES = 1000, PAUSE_MICROSECONDS = 200 };
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/fd", (int)getppid());
    int turn = open(path, O_RDONLY | O_CLOEXEC);
    for (int i = 0; i < TRIES && flock(turn, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; i++)
        usleep(PAUSE_MICROSECONDS);
    return turn;
}

/* Closing alone would leave the lock to a child that was forked meanwhile. */
void spare_threads_end_turn(int turn)
{
    if (turn < 0)
        return;
    flock(turn, LOCK_UN);
    close(turn);
}
