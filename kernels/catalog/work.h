/* What one multiply asks of any machine. Families estimate it from traits; the cost model turns it into
 * seconds on a given machine. */
#ifndef SPMV_KERNELS_CATALOG_WORK_H
#define SPMV_KERNELS_CATALOG_WORK_H

#include "kernels/catalog/traits.h"
#include "kernels/catalog/variant.h"

struct problem;

struct work {
    double matrix_bytes;         /* streamed */
    double vector_bytes;         /* x, y and any workspace, each counted once */
    double cycles;               /* on one core, with every load a hit and every branch foreseen */
    double uneven_branches;      /* loop exits that only a predictor that has learnt this matrix foresees */
    double x_misses[MISS_SIZES]; /* scattered accesses that miss a cache of each size */
    double serial_share;         /* of the work, in the largest piece that threads cannot share */
    bool prefetches;             /* its streams, by software */
    double passes;               /* over the matrix in one call, each as described here; 0 means 1 */
    double barriers;
    double staged_elements; /* of x and y, permuted on each call */
    double setup_cycles;
    double held_bytes;
};

/* The bytes of a stored value under the variant's coding. */
double work_value_bytes(const struct variant *variant, const struct traits *traits);

/* The cycles to load and decode LANES stored values. */
double work_decode_cycles(const struct variant *variant, const struct traits *traits);

/* The cycles to fetch LANES scattered entries of x and add their products. */
double work_gather_cycles(const struct variant *variant);

/* The vector registers that LANES values take. */
double work_vectors(const struct variant *variant, const struct traits *traits);

/* For a format whose scattered accesses stay within `bytes` at a time. */
void work_confine_misses(struct work *work, double bytes);

/* Adds what the variant's schedule costs over one balanced range of rows per thread. */
void work_add_schedule(const struct variant *variant, const struct problem *problem, struct work *work);

/* The share of the entries that a symmetric variant can pair with their mirror images. */
static inline double work_mirrored_share(const struct variant *variant, const struct traits *traits)
{
    return variant->coding == CODING_ULP8 ? traits->mirrored_share : 1;
}

/* The share of the entries whose row and column fall to the same one of `threads` threads. */
double work_share_within_thread(const struct traits *traits, int threads);

#endif
