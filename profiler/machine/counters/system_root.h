/* Where the host's proc/ and sys/ are. */
#ifndef SPMV_PROFILER_MACHINE_COUNTERS_SYSTEM_ROOT_H
#define SPMV_PROFILER_MACHINE_COUNTERS_SYSTEM_ROOT_H

#include <stdlib.h>

/* Empty, unless they are mounted elsewhere, as in a container that masks its own. */
static inline const char *system_root(void)
{
    const char *root = secure_getenv("SPMV_SYSTEM_ROOT");
    return root ? root : "";
}

#endif
