/* One event, counted for a thread or for a program. */
#ifndef SPMV_PROFILER_MACHINE_COUNTERS_COUNTER_H
#define SPMV_PROFILER_MACHINE_COUNTERS_COUNTER_H

#include "profiler/machine/counters/event.h"
#include "profiler/machine/twin/quantity.h"

#include <sys/types.h>

struct counter {
    int file;           /* or -1 */
    const char *reason; /* why it is not open; a constant */
};

/* The kernel's totals so far. Events that outnumber the hardware's counters take turns, and each runs for
 * only a part of the time that it is enabled. */
struct tally {
    uint64_t count, enabled_ns, running_ns;
    const char *reason; /* why there are none */
};

/* Counts the calling thread alone, from now. */
struct counter counter_open_thread(const struct event *event);

/* Counts a child from its next exec, with the threads and processes that it then starts. */
struct counter counter_open_program(const struct event *event, pid_t child);

struct tally counter_read(const struct counter *counter);

/* Accepts one that did not open. */
void counter_close(struct counter *counter);

/* What happened between two reads: measured, or estimated if it had to be scaled up from its turns, or absent
 * if it had no turn. */
struct quantity tally_between(struct tally earlier, struct tally later);

/* NULL if the event opens and reads here, or else why not. */
const char *event_obstacle(const struct event *event);

#endif
