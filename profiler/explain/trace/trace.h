/* What a kernel's address stream says about caches: reuse distances, misses, lines shared between threads,
 * and what giving x its own ways would save. All of it is simulated, for one multiply y = A x in the steady
 * state of many. docs/traces.md has the method. */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_TRACE_H
#define SPMV_PROFILER_EXPLAIN_TRACE_TRACE_H

#include "kernels/catalog/registry.h"
#include "kernels/run/array_map.h"

#include <jansson.h>

enum {
    TRACE_LEVELS_MAX = 4,
    TRACE_WAYS_MAX = 32,
    TRACE_BINS = 33,
    TRACE_GROUPS_MAX = 32,
};

struct trace_cache {
    int64_t bytes; /* of one instance */
    int line_bytes;
    int ways;    /* 0: not known */
    int threads; /* of the request's that share one instance, which are neighbours; 1 if it is private */
};

struct trace_request {
    const struct csr *a; /* validated */
    const struct traits *traits;
    struct variant variant;                      /* whole; this processor need not have its instruction set */
    int threads;                                 /* nor this many; at most THREADS_MAX */
    int level_count;                             /* at least 1 */
    struct trace_cache levels[TRACE_LEVELS_MAX]; /* innermost first */
    const int32_t *order; /* the variant's ordering, as from kernel_order; or NULL to compute it */
    int one_line_in;      /* a power of two; 1 follows every line, and 0 chooses by the size of the matrix */
    int32_t samples_max;  /* the accesses to keep, at 24 bytes each; 0 for the default */
};

struct trace_array {
    int64_t bytes;         /* of the lines that are touched; 0 if the kernel has no such array */
    int64_t loads, stores; /* of single elements: a vector instruction does several at once */
    /* Accesses by reuse distance. Bin b has those below trace_bin_bytes(b) that no earlier bin has. */
    int64_t own_reuse[TRACE_BINS];         /* within each thread's own stream */
    int64_t interleaved_reuse[TRACE_BINS]; /* within the stream of all threads */
};

struct trace_level {
    struct trace_cache cache;
    int64_t misses; /* lines, over all instances */
    int64_t array_misses[ARRAY_ROLE_COUNT];
    int64_t group_misses[TRACE_GROUPS_MAX];
    int64_t coherence_misses; /* those on a line that was there until another instance's thread wrote to it */

    const char *unsplit_reason;           /* why there is nothing below, or NULL */
    int64_t split_misses[TRACE_WAYS_MAX]; /* [w], with w of the ways for x alone, for 0 < w < cache.ways */
    int best_x_ways;                      /* 0 if no split saves anything */
    int64_t saved_misses;                 /* by that one */
};

/* Each counts lines for two different threads. */
enum sharing_kind {
    SHARING_READ,   /* both read this line of x, or of staged x */
    SHARING_TRUE,   /* the first writes it, and the second uses an entry of it that another writes */
    SHARING_FALSE,  /* the first writes it, and the second uses only entries that no other writes */
    SHARING_SOLVER, /* the second reads it in x, and the first would have written it if x were the last y */
    SHARING_KIND_COUNT
};

#define NO_SOLVER_REASON "the matrix is not square"

struct trace_sharing {
    int one_line_in;
    bool has_solver;                   /* the matrix is square */
    int64_t lines[SHARING_KIND_COUNT]; /* that any two threads share so */
    int64_t pairs[SHARING_KIND_COUNT][TRACE_GROUPS_MAX]
                 [TRACE_GROUPS_MAX]; /* summed over two groups' threads */
};

/* About 40 KB, and owns nothing. */
struct trace {
    char kernel[KERNEL_NAME_BYTES];
    int threads;
    int groups; /* of neighbouring threads, which keep results small; the last may have fewer */
    int threads_per_group;
    int line_bytes; /* the shortest of the levels', in which distances and sharing are counted */
    int one_line_in;
    int64_t bytes, loads, stores; /* over all arrays */
    struct trace_array arrays[ARRAY_ROLE_COUNT];
    int bin_count;
    enum array_role isolated; /* the x that a split gives ways to: staged x if there is one */
    int level_count;
    struct trace_level levels[TRACE_LEVELS_MAX];
    struct trace_sharing sharing;
};

extern const char *const trace_array_names[ARRAY_ROLE_COUNT];

static inline int64_t trace_bin_bytes(const struct trace *trace, int bin)
{
    return (int64_t)trace->line_bytes * trace->one_line_in << bin;
}

/* Converts the matrix and follows one multiply on the calling thread. Fails with ERROR_INVALID for threads or
 * caches that cannot be simulated, and as kernel_create does. */
bool trace_run(struct trace *trace, const struct trace_request *request, struct error *error);

/* The schema Trace. */
json_t *trace_to_json(const struct trace *trace);

#endif
