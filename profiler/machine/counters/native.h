/* The processor's own events, which only libpfm4 knows. */
#ifndef SPMV_PROFILER_MACHINE_COUNTERS_NATIVE_H
#define SPMV_PROFILER_MACHINE_COUNTERS_NATIVE_H

#include "profiler/machine/counters/event.h"

bool native_encode(const char *name, struct event *event, struct error *error);

/* Each event with each of its unit masks. Returns NULL, or why there are none. */
const char *native_walk(event_visitor *visit, void *context);

#endif
