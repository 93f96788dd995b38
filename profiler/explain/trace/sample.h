/* Sampling by address, as in SHARDS (Waldspurger et al., FAST 2015): every access to a few lines is followed,
 * and none to the others. Exactly one line of each aligned group is drawn, so an array that is streamed gives
 * its exact share, and no stride can favour or avoid the sample. */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_SAMPLE_H
#define SPMV_PROFILER_EXPLAIN_TRACE_SAMPLE_H

#include "kernels/base/numbers.h"
#include "kernels/run/array_map.h"
#include "profiler/explain/trace/trace.h"

#include <stdbool.h>

/* An access to a followed line. It stands for any that repeat it at once, in the same turn. */
struct access {
    uint32_t line; /* followed lines are numbered without gaps */
    uint32_t turn; /* threads take turns in their order, and all have had one before the next begins */
    uint16_t thread;
    uint8_t role; /* enum array_role */
    bool stores;
};

struct stream_sample {
    struct access *samples;
    int64_t count;
    int64_t lines; /* every sample's line is below this */
    int line_bits; /* a line has 2 to this power of bytes */
    int rate_bits; /* one line in 2 to this power is followed */
};

static inline bool is_followed(uint64_t line, int rate_bits, uint64_t salt)
{
    return ((scramble((line >> rate_bits) + salt) ^ line) & ((UINT64_C(1) << rate_bits) - 1)) == 0;
}

static inline bool role_is_written(enum array_role role)
{
    return role >= ARRAY_Y;
}

static inline void bit_set(uint64_t *words, uint64_t bit)
{
    words[bit / 64] |= UINT64_C(1) << bit % 64;
}

/* Each sample's distance in a stream that repeats for ever, so that the first use of a line reuses the last.
 * `last_uses` is scratch with a place for each line. These functions fail only for lack of memory. */
bool reuse_distances(const struct access *samples, int64_t count, uint32_t *last_uses, uint32_t *distances);

/* Fills both histograms of each array, whose loads and stores must be counted. The stream arrives with each
 * thread's samples in their order, and leaves interleaved. */
bool reuse_histograms(struct stream_sample *stream, struct trace *trace);

/* Fills the trace's levels, whose `cache` is set, from the second of two passes over the interleaved stream.
 * The arrays' loads and stores must be counted first. Fails only for lack of memory. */
bool caches_simulate(const struct stream_sample *stream, struct trace *trace);

#endif
