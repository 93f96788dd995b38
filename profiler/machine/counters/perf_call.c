#include "profiler/machine/counters/perf_call.h"

#include <sys/syscall.h>
#include <unistd.h>

int perf_open(struct perf_event_attr *attributes, pid_t task)
{
    return (int)syscall(SYS_perf_event_open, attributes, task, -1, -1, PERF_FLAG_FD_CLOEXEC);
}
