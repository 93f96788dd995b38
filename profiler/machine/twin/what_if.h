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

/* Moves a request from the caller's share of this host to the twin: its instruction sets, and `threads` of
 * its CPUs or for 0 all of them. On another machine, a max_extra_bytes of 0 becomes half of its memory. Does
 * nothing but set the threads if the twin is this host. */
void twin_adapt_request(const struct twin *twin, int threads, struct request *request);

/* Ranks an adapted request by the cost model alone, since timings and trained models hold only for the
 * machine that they came from. Returns the answer of POST /v1/recommend, less "warnings". */
json_t *twin_advise(const struct twin *twin, const struct request *request, int alternatives, bool brief,
                    struct advice *advice);

/* "a64fx", or "node7 with llc=96MiB". */
struct twin_title {
    char text[TWIN_NAME_BYTES + TWIN_CHANGES_BYTES + 8];
};

struct twin_title twin_title(const struct twin *twin);

#endif
