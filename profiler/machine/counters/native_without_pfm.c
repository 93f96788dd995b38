#include "profiler/machine/counters/native.h"

bool native_encode(const char *name, struct event *event, struct error *error)
{
    (void)event;
    return FAIL(error, ERROR_NOT_APPLICABLE,
                "'%s' is not a generic event, and this build has no libpfm4 to name the processor's own; "
                "a raw code such as r00c0 still works",
                name);
}

const char *native_walk(event_visitor *visit, void *context)
{
    (void)visit, (void)context;
    return "this build has no libpfm4";
}
