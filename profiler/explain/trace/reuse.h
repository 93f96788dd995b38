/* The reuse distance of an access is the number of other lines that were touched since its own last was. A
 * fully associative LRU cache of that many lines or fewer misses it. */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_REUSE_H
#define SPMV_PROFILER_EXPLAIN_TRACE_REUSE_H

#include "profiler/explain/trace/sample.h"
#include "profiler/explain/trace/trace.h"

/* Each sample's distance in a stream that repeats for ever, so that the first use of a line reuses the last.
 * `last_uses` is scratch with a place for each line. These functions fail only for lack of memory. */
bool reuse_distances(const struct access *samples, int64_t count, uint32_t *last_uses, uint32_t *distances);

/* Fills both histograms of each array, whose loads and stores must be counted. The stream arrives with each
 * thread's samples in their order, and leaves interleaved. */
bool reuse_histograms(struct stream_sample *stream, struct trace *trace);

#endif
