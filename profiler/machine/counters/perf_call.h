/* The one system call, in a file of its own so that tests can stand in for other hardware. */
#ifndef SPMV_PROFILER_MACHINE_COUNTERS_PERF_CALL_H
#define SPMV_PROFILER_MACHINE_COUNTERS_PERF_CALL_H

#include <linux/perf_event.h>
#include <sys/types.h>

/* On whichever CPU the task runs. Returns a file that closes on exec, or -1 with errno. */
int perf_open(struct perf_event_attr *attributes, pid_t task);

#endif
