/* Calls a library that takes the process for its own. METIS catches SIGTERM and SIGABRT, since it raises them
 * to report its errors, and it prints on both standard streams. */
#ifndef SPMV_PROFILER_MACHINE_CONFINE_APART_H
#define SPMV_PROFILER_MACHINE_CONFINE_APART_H

#include "kernels/base/error.h"

#include <stddef.h>

struct apart_call {
    const char *name; /* for messages */
    /* Fills `result`. It may not use OpenMP, and nothing else that it changes lasts. */
    bool (*run)(void *context, struct error *error);
    void *context;
    void *result;
    size_t result_bytes;
};

/* Runs it in a silent copy of this process, which ends when this one does. Together they keep to its memory
 * cap. */
bool call_apart(const struct apart_call *call, struct error *error);

#endif
