/* Elafrou, Goumas and Koziris's bounds: what csr/plain would reach with one bottleneck taken away. */
#ifndef SPMV_PROFILER_EXPLAIN_BOUNDS_BOUNDS_H
#define SPMV_PROFILER_EXPLAIN_BOUNDS_BOUNDS_H

#include "kernels/base/team.h"
#include "kernels/families/csr/csr_format.h"
#include "profiler/core/cost/forecast.h"

#include <jansson.h>

/* In floating-point operations per second. */
struct bounds {
    double csr;       /* P_CSR, as it is */
    double bandwidth; /* P_MB */
    double latency;   /* P_ML */
    double imbalance; /* P_IMB */
    double compute;   /* P_CMP */
    double peak;      /* P_peak */
};

/* A set of these is a matrix's class. */
enum bottleneck_class { CLASS_MB = 1, CLASS_ML = 2, CLASS_IMB = 4, CLASS_CMP = 8 };

struct class_description {
    enum bottleneck_class bit;
    const char *name; /* the paper's */
    const char *limit;
    const char *optimisation;
};

enum { BOTTLENECK_CLASSES = 4 };

extern const struct class_description class_table[BOTTLENECK_CLASSES];

struct bound {
    const char *name;   /* in JSON */
    const char *symbol; /* the paper's */
    const char *meaning;
    size_t offset; /* in struct bounds */
};

enum { BOUND_COUNT = sizeof(struct bounds) / sizeof(double) };

extern const struct bound bound_table[BOUND_COUNT];

static inline double bound_get(const struct bounds *bounds, const struct bound *bound)
{
    return *(const double *)((const char *)bounds + bound->offset);
}

/* One thread's part of csr/plain. */
struct thread_part {
    int64_t first_row, rows, entries;
    double seconds;
};

/* What the bounds were worked out from. */
struct bounds_evidence {
    double operations;  /* in one multiply */
    int64_t x_elements; /* in the cache lines of x that it reads */
    double csr_bytes;   /* the least that it moves, with x and y */
    double index_bytes; /* of those */
    double bytes_per_second;
    int threads;
    struct thread_part parts[THREADS_MAX];
};

/* Spends about `seconds` on timing, and no less than a few multiplies for each bound. A matrix without
 * entries has bounds of 0. Fails only for lack of memory. */
bool bounds_measure(struct bounds *bounds, struct bounds_evidence *evidence, const struct csr *a,
                    const struct request *request, double seconds, struct error *error);

/* The same for any machine, timing nothing. `miss_shares` has each thread's share of the misses on x; if it
 * is NULL, they go with the entries. */
bool bounds_estimate(struct bounds *bounds, struct bounds_evidence *evidence, const struct csr *a,
                     const struct request *request, const struct machine *machine, const double *miss_shares,
                     struct error *error);

/* Of the threads' times. */
struct spread {
    double quickest_seconds, median_seconds, slowest_seconds;
};

struct spread bounds_spread(const struct bounds_evidence *evidence);

unsigned bounds_classify(const struct bounds *bounds);

/* What holds csr/plain back most. It is one of the matrix's classes, if the matrix has any. */
enum bottleneck_class bounds_dominant(const struct bounds *bounds);

/* Of the forecasts, the one that comes nearest to the optimisations that the classes call for. Returns
 * its index. There must be at least one. */
int bounds_choose(unsigned classes, const struct request *request, const struct forecast *forecasts,
                  int count);

json_t *bounds_to_json(const struct bounds *bounds);

bool bounds_from_json(const json_t *json, struct bounds *bounds, struct error *error);

#endif
