/* Memory to measure with. */
#ifndef SPMV_PROFILER_MACHINE_PROBE_PAGES_H
#define SPMV_PROFILER_MACHINE_PROBE_PAGES_H

#include "kernels/base/error.h"

#include <stddef.h>

enum { LINE_BYTES = 64 };

/* Untouched, and on huge pages where the system grants them, so that the caches are measured and not the
 * TLB. Release it with free. */
void *pages_allocate(size_t bytes, struct error *error);

#endif
