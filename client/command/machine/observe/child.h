/* Runs a user's command so that it notices as little as possible. */
#ifndef SPMV_CLIENT_COMMAND_MACHINE_OBSERVE_CHILD_H
#define SPMV_CLIENT_COMMAND_MACHINE_OBSERVE_CHILD_H

#include "kernels/base/error.h"

#include <hwloc.h>
#include <signal.h>
#include <sys/resource.h>

/* As in a shell. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

struct child {
    pid_t process;
    int gate; /* a socket, at which it waits to exec and reports a failure to */
    sigset_t watched, caller_mask;
    int status; /* as wait gives it, once it has ended */
    struct rusage usage;
};

/* The CPUs that this process was started with, before OpenMP could bind it. Free the result. */
hwloc_cpuset_t caller_cpus(hwloc_topology_t topology);

/* Forks a child that waits on those CPUs. Signals are held back from here until it has ended. */
bool child_prepare(struct child *child, const char *const *words, hwloc_const_cpuset_t cpus,
                   struct error *error);

/* Lets it exec. Returns 0, or the errno that made it end with 126 or 127. */
int child_release(struct child *child);

/* Waits up to that long, passing on any signal. True once it has ended. */
bool child_wait(struct child *child, double seconds);

/* Ends this process as the child ended: with its status, or by its signal. */
_Noreturn void child_imitate(const struct child *child);

#endif
