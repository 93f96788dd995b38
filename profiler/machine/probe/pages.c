/* Memory to measure with. */
#include "profiler/machine/probe/speeds.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

void *pages_allocate(size_t bytes, struct error *error)
{
    size_t rounded = (bytes + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    void *pages = aligned_alloc(HUGE_PAGE_BYTES, rounded);
    if (pages)
        madvise(pages, rounded, MADV_HUGEPAGE);
    else
        error_set(error, ERROR_NO_MEMORY, "out of memory for a working set of %zu bytes", bytes);
    return pages;
}
