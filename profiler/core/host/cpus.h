/* Sets of CPUs, by the operating system's numbers, and their lists, such as "0-3,8". */
#ifndef SPMV_PROFILER_CORE_HOST_CPUS_H
#define SPMV_PROFILER_CORE_HOST_CPUS_H

#include <sched.h>
#include <stdbool.h>

enum { CPU_COUNT_MAX = 8192 /* Linux's own limit */, CPU_LIST_BYTES = 512 };

struct cpus {
    cpu_set_t sets[CPU_COUNT_MAX / CPU_SETSIZE];
};

static inline bool cpus_have(const struct cpus *cpus, int cpu)
{
    return CPU_ISSET_S(cpu, sizeof *cpus, cpus->sets);
}

static inline int cpus_count(const struct cpus *cpus)
{
    return CPU_COUNT_S(sizeof *cpus, cpus->sets);
}

/* Those that this process may run on; none if that is unknown. */
struct cpus cpus_of_this_process(void);

/* Leaves the list empty if it does not fit. */
void cpus_list(const struct cpus *cpus, char list[CPU_LIST_BYTES]);

/* Whether the whole text is a list. The set has the ranges before any fault, as far as CPU_COUNT_MAX. */
bool cpus_parse(const char *list, struct cpus *cpus);

#endif
