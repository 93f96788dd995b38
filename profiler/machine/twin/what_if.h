/* Questions about a machine that is not this one. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_WHAT_IF_H
#define SPMV_PROFILER_MACHINE_TWIN_WHAT_IF_H

#include "profiler/core/cost/advice.h"
#include "profiler/machine/twin/twin.h"

/* What `KEY=VALUE` can change. */
struct change_key {
    const char *name;
    const char *example;
    const char *meaning;
};

/* NULL beyond the last. */
const struct change_key *change_key_at(int place);

/* Whether `changes`, as in "memory_bandwidth=2x,llc=96MiB", is well formed, whatever the machine. */
bool changes_check(const char *changes, struct error *error);

/* Applies `changes` in order; they may be NULL or empty. If the twin then has fewer CPUs than `threads`, it
 * gains cores. Either makes it a what-if, whose assumptions say what was done. */
bool twin_change(struct twin *twin, const char *changes, int threads, struct error *error);

/* NULL for this host as it is, and for NULL. */
static inline const struct twin *twin_if_other(const struct twin *twin)
{
    return twin && twin->origin != TWIN_HOST ? twin : NULL;
}

/* "a64fx", or "node7 with llc=96MiB". */
struct twin_title {
    char text[TWIN_NAME_BYTES + TWIN_CHANGES_BYTES + 8];
};

struct twin_title twin_title(const struct twin *twin);

#endif
