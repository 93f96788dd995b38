/* A processor with counters, on any machine. Instructions and cycles are the task clock, so the kernel still
 * follows the command. Cache misses and raw events count 1000 in a quarter of the time. The rest are lacking.
 */
#include "profiler/machine/counters/perf_call.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_perf_open(struct perf_event_attr *attributes, pid_t task);
int __wrap_perf_open(struct perf_event_attr *attributes, pid_t task);

static int open_shared_counter(void)
{
    static const uint64_t reading[] = {1000, 400, 100};
    int file = memfd_create("counter", MFD_CLOEXEC);
    for (off_t i = 0; i < 2000; i++)
        if (pwrite(file, reading, sizeof reading, i * (off_t)sizeof reading) < 0)
            break;
    return file;
}

int __wrap_perf_open(struct perf_event_attr *attributes, pid_t task)
{
    bool generic = attributes->type == PERF_TYPE_HARDWARE;
    if (attributes->type == PERF_TYPE_RAW || (generic && attributes->config == PERF_COUNT_HW_CACHE_MISSES))
        return open_shared_counter();
    if (generic && (attributes->config == PERF_COUNT_HW_INSTRUCTIONS ||
                    attributes->config == PERF_COUNT_HW_CPU_CYCLES)) {
        attributes->type = PERF_TYPE_SOFTWARE;
        attributes->config = PERF_COUNT_SW_TASK_CLOCK;
    }
    if (attributes->type == PERF_TYPE_SOFTWARE)
        return __real_perf_open(attributes, task);
    errno = ENOENT;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
