/* What one thread's work costs the processor. A counter follows only the thread that opened it, so each
 * thread of a team opens its own, inside the parallel region. Any thread may then mark, read and close it. */
#ifndef SPMV_PROFILER_MACHINE_COUNTERS_THREAD_COUNTERS_H
#define SPMV_PROFILER_MACHINE_COUNTERS_THREAD_COUNTERS_H

#include "profiler/machine/counters/counter.h"

enum counted {
    COUNTED_INSTRUCTIONS,
    COUNTED_CYCLES,
    COUNTED_LOADS, /* on AMD's Zen these include the stores, which are then absent */
    COUNTED_STORES,
    COUNTED_CACHE_MISSES, /* usually of the last level */
    COUNTED_COUNT,
};

/* As members of JSON: "instructions", "cycles", "loads", "stores", "cache_misses". */
extern const char *const counted_names[COUNTED_COUNT];

struct thread_counters {
    struct counter counters[COUNTED_COUNT];
    struct tally marks[COUNTED_COUNT];
};

/* Starts counting the calling thread, in user mode. It cannot fail: what does not open reads as absent. */
void thread_counters_open(struct thread_counters *counters);

/* Leaves what has happened so far out of later reads. */
void thread_counters_mark(struct thread_counters *counters);

/* Since the latest mark, as tally_between gives them. The reasons are constants. */
void thread_counters_read(const struct thread_counters *counters, struct quantity counts[COUNTED_COUNT]);

void thread_counters_close(struct thread_counters *counters);

/* For totals over threads: absent if either is, and estimated if either is. */
struct quantity counts_add(struct quantity a, struct quantity b);

#endif
