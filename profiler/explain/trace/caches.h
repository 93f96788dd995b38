/* Set-associative LRU caches, each fed the misses of the one inside it. A sample of one line in n runs
 * through caches with one set in n. */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_CACHES_H
#define SPMV_PROFILER_EXPLAIN_TRACE_CACHES_H

#include "profiler/explain/trace/sample.h"
#include "profiler/explain/trace/trace.h"

/* Fills the trace's levels, whose `cache` is set, from the second of two passes over the interleaved stream.
 * The arrays' loads and stores must be counted first. Fails only for lack of memory. */
bool caches_simulate(const struct stream_sample *stream, struct trace *trace);

#endif
