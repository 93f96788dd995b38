/* What measured and estimated bounds have in common. */
#ifndef SPMV_PROFILER_EXPLAIN_BOUNDS_EVIDENCE_H
#define SPMV_PROFILER_EXPLAIN_BOUNDS_EVIDENCE_H

#include "profiler/explain/bounds/bounds.h"

/* Of one multiply, or of the loop that stands in for it. */
struct bound_times {
    double csr_seconds, stream_seconds, regular_seconds, direct_seconds;
};

/* Fills in all that needs no time. Fails only for lack of memory. */
bool evidence_gather(struct bounds_evidence *evidence, const struct csr *a, int threads, struct error *error);

/* Once the parts have their times. Sets the evidence's bandwidth. */
struct bounds evidence_conclude(struct bounds_evidence *evidence, struct bound_times times);

#endif
