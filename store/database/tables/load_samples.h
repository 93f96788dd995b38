/* The machine's load over time. */
#ifndef SPMV_STORE_DATABASE_TABLES_LOAD_SAMPLES_H
#define SPMV_STORE_DATABASE_TABLES_LOAD_SAMPLES_H

#include "profiler/machine/monitor/sampler.h"
#include "store/database/database.h"

/* Whatever the retention and the number of CPUs. */
#define LOAD_SAMPLES_BYTES_MAX (INT64_C(64) << 20)

struct load_retention {
    int64_t after_ms;
    int64_t bytes; /* roughly; it is applied when samples are added */
};

/* Adds samples, in order of time, and drops what is no longer retained, all in one transaction. Those that
 * the new ones do not follow are dropped too: the clock was set back. `count` may be 0. */
bool database_save_load(struct database *database, struct load_sample *const *samples, int count,
                        struct load_retention retention, struct error *error);

/* Returns whether it wants more. */
typedef bool load_visitor(void *context, const struct load_sample *sample);

/* Those after `after_ms` and up to `until_ms`, the newest first. */
bool database_visit_load(struct database *database, int64_t after_ms, int64_t until_ms, load_visitor *visit,
                         void *context, struct error *error);

#endif
