#include "profiler/machine/counters/event.h"

#include "profiler/machine/counters/native.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#define EVENT(kind, code)                                                                                    \
    {                                                                                                        \
        .type = (kind), .config = (code), .in_user = true                                                    \
    }
#define HARDWARE(name) EVENT(PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name)
#define SOFTWARE(name) EVENT(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name)
#define CACHE(cache, operation, result)                                                                      \
    EVENT(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |        \
                                  PERF_COUNT_HW_CACHE_RESULT_##result << 16)
#define SCHEDULER(name)                                                                                      \
    {                                                                                                        \
        .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##name, .in_user = true, .in_kernel = true       \
    }

const struct named_event generic_events[] = {
    {"task-clock", "Nanoseconds on a CPU, summed over threads", SOFTWARE(TASK_CLOCK)},
    {"page-faults", "Page faults", SOFTWARE(PAGE_FAULTS)},
    {"minor-faults", "Page faults served from memory", SOFTWARE(PAGE_FAULTS_MIN)},
    {"major-faults", "Page faults that waited for a disk", SOFTWARE(PAGE_FAULTS_MAJ)},
    {"context-switches", "Times that a thread left its CPU", SCHEDULER(CONTEXT_SWITCHES)},
    {"cpu-migrations", "Times that a thread moved to another CPU", SCHEDULER(CPU_MIGRATIONS)},
    {"instructions", "Retired instructions", HARDWARE(INSTRUCTIONS)},
    {"cycles", "Core cycles, at whatever frequency the core has", HARDWARE(CPU_CYCLES)},
    {"ref-cycles", "Cycles at the nominal frequency", HARDWARE(REF_CPU_CYCLES)},
    {"stalled-cycles-frontend", "Cycles with no instruction to issue", HARDWARE(STALLED_CYCLES_FRONTEND)},
    {"stalled-cycles-backend", "Cycles spent waiting for data or units", HARDWARE(STALLED_CYCLES_BACKEND)},
    {"branches", "Retired branches", HARDWARE(BRANCH_INSTRUCTIONS)},
    {"branch-misses", "Mispredicted branches", HARDWARE(BRANCH_MISSES)},
    {"cache-references", "Cache accesses, usually of the last level", HARDWARE(CACHE_REFERENCES)},
    {"cache-misses", "Cache misses, usually of the last level", HARDWARE(CACHE_MISSES)},
    {"L1-dcache-loads", "Loads from the first-level data cache", CACHE(L1D, READ, ACCESS)},
    {"L1-dcache-load-misses", "Loads that missed the first-level cache", CACHE(L1D, READ, MISS)},
    {"L1-dcache-stores", "Stores to the first-level data cache", CACHE(L1D, WRITE, ACCESS)},
    {"L1-icache-load-misses", "Misses of the instruction cache", CACHE(L1I, READ, MISS)},
    {"LLC-loads", "Loads that reached the last-level cache", CACHE(LL, READ, ACCESS)},
    {"LLC-load-misses", "Loads that missed the last-level cache", CACHE(LL, READ, MISS)},
    {"LLC-stores", "Stores that reached the last-level cache", CACHE(LL, WRITE, ACCESS)},
    {"LLC-store-misses", "Stores that missed the last-level cache", CACHE(LL, WRITE, MISS)},
    {"dTLB-load-misses", "Loads that missed the data TLB", CACHE(DTLB, READ, MISS)},
    {"dTLB-store-misses", "Stores that missed the data TLB", CACHE(DTLB, WRITE, MISS)},
    {"node-loads", "Loads served by main memory", CACHE(NODE, READ, ACCESS)},
    {"node-load-misses", "Loads served by another NUMA node's memory", CACHE(NODE, READ, MISS)},
    {0},
};

static bool is_raw_code(const char *name)
{
    size_t digits = name[0] == 'r' ? strspn(name + 1, "0123456789abcdefABCDEF") : 0;
    return digits > 0 && digits <= 16 && name[1 + digits] == '\0';
}

/* Limited to user mode, these would open and then read zero. */
static bool happens_in_kernel(const struct event *event)
{
    enum { CGROUP_SWITCHES = 11 }; /* which headers before Linux 5.13 lack */
    return event->type == PERF_TYPE_TRACEPOINT ||
           (event->type == PERF_TYPE_SOFTWARE &&
            (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
             event->config == PERF_COUNT_SW_CPU_MIGRATIONS || event->config == CGROUP_SWITCHES));
}

bool event_encode(const char *name, struct event *event, struct error *error)
{
    for (const struct named_event *generic = generic_events; generic->name; generic++) {
        if (strcasecmp(name, generic->name) == 0) {
            *event = generic->event;
            return true;
        }
    }
    if (is_raw_code(name)) {
        *event = (struct event)EVENT(PERF_TYPE_RAW, strtoull(name + 1, NULL, 16));
        return true;
    }
    if (!native_encode(name, event, error))
        return false;
    event->in_kernel |= happens_in_kernel(event);
    return true;
}

bool event_counts_nanoseconds(const struct event *event)
{
    return event->type == PERF_TYPE_SOFTWARE &&
           (event->config == PERF_COUNT_SW_TASK_CLOCK || event->config == PERF_COUNT_SW_CPU_CLOCK);
}

const char *events_walk(event_visitor *visit, void *context)
{
    for (const struct named_event *generic = generic_events; generic->name; generic++)
        visit(context, generic);
    return native_walk(visit, context);
}
