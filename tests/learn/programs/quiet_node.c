/* Linked into a copy of spmv with --wrap, so that it measures however busy the node is. */
#include "profiler/core/host/load.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses this name.
__typeof__(load_was_busy) __wrap_load_was_busy;

bool __wrap_load_was_busy(struct load_mark since, int cpus)
{
    (void)since, (void)cpus;
    return false;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
