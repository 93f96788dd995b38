/* Every kernel family, and the candidates that they propose for a matrix. */
#ifndef SPMV_KERNELS_REGISTRY_H
#define SPMV_KERNELS_REGISTRY_H

#include "kernels/work.h"

enum { CANDIDATES_MAX = 100 };

/* Converted formats index with 32 bits, and may look a little past the last row or column. */
enum { CONVERTED_SIDE_MAX = INT32_MAX - 65536 };

/* The first is csr. */
extern const struct family *const family_table[];
extern const size_t family_count;

/* What a kernel has to suit. */
struct problem {
    const struct traits *traits;
    isa_set isas;
    int threads;
    bool reproducible;
    bool updatable;             /* for kernel_refill */
    int vectors;                /* more than 1: for kernel_multiply_many, with about this many */
    bool column_major;          /* those vectors */
    bool stays_symmetric;       /* under any values that kernel_refill will be given */
    const int32_t *known_order; /* the variant's ordering of this pattern, or NULL to compute it */
    const int32_t *given_order; /* a permutation of the rows, for ORDER_GIVEN; or NULL */
};

/* Whether the variant multiplies a *panel* of up to LANES vectors in one pass, which needs their entries side
 * by side. Otherwise it takes column-major vectors one at a time. */
static inline bool works_in_panels(const struct variant *variant, const struct problem *problem)
{
    return problem->vectors > 1 && (!problem->column_major || variant->staged);
}

/* Whether the name leaves nothing to the planner, which does not depend on the matrix: dia/avx2 is whole,
 * since dia needs no other setting. */
bool registry_name_is_whole(const struct variant *name);

/* Whether the variant is whole, is compiled, and suits the problem as far as the traits can tell. `error`
 * may be NULL. */
bool registry_accepts(const struct variant *variant, const struct problem *problem, struct error *error);

/* Fills `candidates`, the baseline first, and returns how many there are. */
int registry_candidates(const struct problem *problem, struct variant candidates[CANDIDATES_MAX]);

/* The variants that a name stands for: itself if it is whole, else ways to fill in what it leaves out.
 * Returns 0, with the reason, if none suits. */
int registry_matches(const struct variant *name, const struct problem *problem,
                     struct variant matches[CANDIDATES_MAX], struct error *error);

/* For an accepted variant. */
void registry_estimate(const struct variant *variant, const struct problem *problem, struct work *work);

/* For tests: calls `visit` with the candidates and with every accepted combination of the settings that
 * select code, taking the independent settings in rotation. */
void registry_walk(const struct problem *problem, void (*visit)(void *context, const struct variant *variant),
                   void *context);

#endif
