/* Every ordering that the tools offer: those of the kernels, and those of outside libraries. */
#ifndef SPMV_PROFILER_MATRICES_REORDER_REORDER_H
#define SPMV_PROFILER_MATRICES_REORDER_REORDER_H

#include "kernels/base/csr.h"
#include "profiler/core/features/features.h"

#include <jansson.h>

enum reorder_method {
    REORDER_NONE,
    REORDER_RCM,
    REORDER_DEGREE,
    REORDER_GRAY,
    REORDER_RABBIT,
    REORDER_AMD,
    REORDER_METIS,
    REORDER_METHOD_COUNT
};

/* Indexed by method, and ending with NULL. */
extern const char *const reorder_method_names[REORDER_METHOD_COUNT + 1];

/* What it does, in a few words. */
const char *reorder_method_summary(enum reorder_method method);

/* ERROR_NOT_APPLICABLE if this build lacks the method's library. `error` may be NULL. */
bool reorder_method_is_built(enum reorder_method method, struct error *error);

struct reordering {
    enum reorder_method method;
    int64_t rows;
    const int32_t *order;   /* row i of the reordered matrix is row order[i], counting from 0 */
    const int32_t *new_col; /* column j becomes column new_col[j]; NULL if columns stay */
    double seconds;         /* to find the order */
    struct arena memory;
};

/* For a validated matrix. The result does not depend on `threads`. All methods but none and gray move rows
 * and columns alike, and refuse a matrix that is not square with ERROR_NOT_APPLICABLE. Free the reordering in
 * either case. */
bool reorder_compute(struct reordering *reordering, enum reorder_method method, const struct csr *a,
                     int threads, struct error *error);

void reorder_free(struct reordering *reordering);

/* The reordered matrix, in `arena`, with sorted rows. Fails only for lack of memory. */
bool reorder_apply(const struct reordering *reordering, const struct csr *a, int threads, struct arena *arena,
                   struct csr *reordered, struct error *error);

struct reorder_effect {
    struct order_features before, after;
};

/* Fails only for lack of memory. */
bool reorder_measure(const struct reordering *reordering, const struct csr *a, int threads,
                     struct reorder_effect *effect, struct error *error);

/* {"matrix": {"rows", "cols", "nnz"}, "method", "moves_columns", "seconds", "before": FIGURES, "after":
 * FIGURES}, and if asked "permutation": the order. FIGURES has the members of struct order_features. NULL for
 * lack of memory. */
json_t *reorder_to_json(const struct reordering *reordering, const struct csr *a,
                        const struct reorder_effect *effect, bool with_permutation);

#endif
