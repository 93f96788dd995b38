/* Whether other work ran on the node during a measurement. */
#ifndef SPMV_PROFILER_CORE_HOST_LOAD_H
#define SPMV_PROFILER_CORE_HOST_LOAD_H

#include <stdbool.h>
#include <stdint.h>

struct cpu_ticks {
    uint64_t busy, idle;
};

/* Of a line of /proc/stat, after its name. Time stolen by a hypervisor is busy, since nobody here can have
 * it. */
struct cpu_ticks cpu_ticks_parse(char *columns);

struct load_mark {
    double seconds;
    double others_cpu_seconds;
};

struct load_mark load_mark(void);

bool load_was_busy(struct load_mark since, int cpus);

#endif
