/* Why a matrix multiplies as fast as it does, on this host or on a twin. */
#ifndef SPMV_PROFILER_EXPLAIN_EXPLANATION_H
#define SPMV_PROFILER_EXPLAIN_EXPLANATION_H

#include "kernels/catalog/work.h"
#include "profiler/explain/bounds/bounds.h"
#include "profiler/explain/roofline.h"
#include "profiler/explain/trace/trace.h"
#include "profiler/machine/counters/thread_counters.h"
#include "profiler/machine/twin/what_if.h"

#include <math.h>

/* What a multiply asks of the cores, for want of counters. */
struct demand {
    double bytes; /* loaded and stored, wherever they come from, and each time anew */
    double memory_instructions, other_instructions;
};

/* `format_bytes` are those of the stored matrix, without x and y. */
struct demand demand_estimate(const struct variant *variant, const struct traits *traits,
                              const struct work *work, double format_bytes);

/* All of it must outlive the explanation. */
struct speed_inquiry {
    const struct csr *a;
    const struct request *request; /* adapted to the twin */
    const struct twin *twin;
    const struct advice *advice; /* NULL: the cost model ranks */
    const char *kernel;          /* NULL: csr/plain */
    bool may_measure;            /* even so, only this host is */
};

enum role { ROLE_BASELINE, ROLE_EXPLAINED, ROLE_ADVISED, ROLE_CLASSIFIED, ROLE_ALTERNATIVE, ROLE_COUNT };

extern const char *const role_names[ROLE_COUNT];

enum roofline_kind { ROOFLINE_CACHE_AWARE, ROOFLINE_MANSARD, ROOFLINE_COUNT };

struct placing {
    struct quantity x, y;
    const struct roof *above, *below; /* or NULL */
};

/* A kernel in the comparison. If it has no time, nothing after that is filled in. */
struct compared_kernel {
    struct variant variant;
    char name[KERNEL_NAME_BYTES];
    int threads;
    unsigned roles; /* bit 1 << role for each */
    struct quantity seconds;
    double setup_seconds;
    struct quantity speedup, flops_per_second;
    struct quantity traffic_bytes;    /* the format, x and y, each once */
    struct quantity bytes_per_second; /* the read bandwidth for that many */
    struct quantity flops_per_byte, peak_flops_per_second, memory_efficiency;
    struct quantity counts[COUNTED_COUNT]; /* in one multiply, over all threads */
    struct demand demand;
    struct placing placings[ROOFLINE_COUNT];
};

enum { ALTERNATIVES_SHOWN = 3, COMPARED_MAX = ROLE_ALTERNATIVE + ALTERNATIVES_SHOWN, VERDICT_BYTES = 1400 };

struct verdict {
    const char *limit; /* "bandwidth", "latency", "imbalance", "computation" or "overhead" */
    const struct compared_kernel *choice; /* the kernel to use */
    char text[VERDICT_BYTES];
};

struct energy {
    struct quantity watts, joules, flops_per_joule;
};

struct explanation {
    struct speed_inquiry inquiry;
    enum basis basis; /* of the times: measured or estimated */
    bool busy;        /* other work ran during the measurements */
    struct verdict verdict;

    struct bounds bounds;
    struct bounds_evidence evidence;
    int class_count;
    const struct class_description *classes[BOTTLENECK_CLASSES]; /* the dominant one first */

    int kernel_count;
    struct compared_kernel kernels[COMPARED_MAX]; /* the baseline first */
    struct compared_kernel *explained;
    struct roofline rooflines[ROOFLINE_COUNT];
    struct quantity formula_flops_per_byte, formula_flops_per_second; /* Gao and Bakos's */

    /* Of the explained kernel. */
    struct energy energy;
    int counted_threads;
    struct quantity thread_counts[THREADS_MAX][COUNTED_COUNT];
    bool traced;
    struct trace trace;
    struct error trace_error;
};

/* Returns what the caller is to free(), or NULL: with ERROR_INVALID for a matrix without entries, and with
 * ERROR_NOT_APPLICABLE for a kernel that is unknown or does not suit. */
struct explanation *explain_matrix(const struct speed_inquiry *inquiry, struct error *error);

/* For "%.*f%%": none from 1% up, and below that enough to show a digit. */
static inline int percent_decimals(double share)
{
    return share > 0 && share < 0.01 ? (int)ceil(-log10(100 * share)) : 0;
}

/* The schema Explanation, less "warnings". */
json_t *explanation_to_json(const struct explanation *explanation);

#endif
