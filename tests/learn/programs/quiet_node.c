/* Linked into a copy of spmv with --wrap, so that the node is busy only if NODE_IS_BUSY is set. */
#include "profiler/core/host/load.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses this name.
__typeof__(load_was_busy) __wrap_load_was_busy;

bool __wrap_load_was_busy(struct load_mark since, int cpus)
{
    (void)since, (void)cpus;
    return getenv("NODE_IS_BUSY") != NULL;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
