/* Events by name, in the form that perf_event_open takes. */
#ifndef SPMV_PROFILER_MACHINE_COUNTERS_EVENT_H
#define SPMV_PROFILER_MACHINE_COUNTERS_EVENT_H

#include "kernels/base/error.h"

#include <stdint.h>

/* The members of perf_event_attr that choose an event. That struct is kept out of headers because libpfm4
 * defines its own. */
struct event {
    uint32_t type;
    uint64_t config, config1, config2;
    bool in_user, in_kernel; /* where it is counted */
};

struct named_event {
    const char *name;
    const char *description;
    struct event event;
};

/* Those that Linux maps to every processor, by the names that perf gives them. Ends with a NULL name. */
extern const struct named_event generic_events[];

/* A generic name, a raw code such as r00c0, or a name that libpfm4 knows. Success does not mean that it
 * opens. */
bool event_encode(const char *name, struct event *event, struct error *error);

bool event_counts_nanoseconds(const struct event *event);

/* The texts last only for the call. */
typedef void event_visitor(void *context, const struct named_event *named);

/* The generic events, then the processor's own. Returns NULL, or why those are missing. */
const char *events_walk(event_visitor *visit, void *context);

#endif
