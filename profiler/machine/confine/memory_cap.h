/* Linux grants memory that is not there, and kills the process that touches it. Under a cap the allocation
 * fails instead, in other people's libraries too. */
#ifndef SPMV_PROFILER_MACHINE_CONFINE_MEMORY_CAP_H
#define SPMV_PROFILER_MACHINE_CONFINE_MEMORY_CAP_H

#include <stdbool.h>
#include <stdint.h>

enum memory_kind {
    MEMORY_MAPPED,  /* the whole address space */
    MEMORY_WRITABLE /* less files, and what is only reserved */
};

/* Allows `bytes` on top of what the process has already, which under a sanitizer is terabytes. A lower limit
 * stays. Sets errno on failure. */
bool memory_cap(enum memory_kind kind, int64_t bytes);

/* What the present limit leaves; INT64_MAX if there is none. */
int64_t memory_headroom_bytes(enum memory_kind kind);

/* What may be allocated of so much free memory. The rest is for page tables, code, and output on its way. */
static inline int64_t memory_usable_bytes(int64_t free_bytes)
{
    enum { SPARED_BYTES = 8 << 20, SPARED_ONE_IN = 128 };
    return free_bytes < 2 * (int64_t)SPARED_BYTES ? free_bytes / 2
                                                  : free_bytes - free_bytes / SPARED_ONE_IN - SPARED_BYTES;
}

#endif
