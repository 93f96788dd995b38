/* A selector is one way to pick a kernel. A new one is a file in papers/ and a row of the table. */
#ifndef SPMV_PROFILER_LEARN_SELECTOR_H
#define SPMV_PROFILER_LEARN_SELECTOR_H

#include "profiler/learn/papers/kind.h"
#include "profiler/learn/sample.h"

/* Samples as the selectors learn from them. */
struct training_set {
    struct dataset dataset; /* shallow copies */
    struct kinds kinds;
    /* For each sample and kind, the time of its representative over the baseline's; NaN if it has none. */
    float (*ratios)[KINDS_MAX];
    int *best_kinds;
    double effort;       /* from 0 to 1: the share of the full number of trees and epochs */
    const json_t *prior; /* a stored correction, or NULL */
};

/* Takes the samples but for those that are `held_out`, which may be NULL. */
bool training_set_prepare(struct training_set *training, const struct dataset *dataset, const bool *held_out,
                          struct arena *arena);

enum { ABSTAINS = -1 };

struct selector {
    const char *name;
    const char *title;

    /* Returns the stored form. ERROR_NOT_APPLICABLE leaves the selector out of the model. NULL, as is `load`,
     * in one that learns nothing. */
    json_t *(*fit)(const struct training_set *training, struct error *error);
    /* Checks everything, and returns the state. */
    void *(*load)(const json_t *stored, struct arena *arena, struct error *error);
    /* The timing to use, or ABSTAINS, given the cost model's forecast of each. NULL in the cost model and the
     * correction, which go by their numbers alone. */
    int (*pick)(const void *state, const struct sample *sample, const struct forecast *forecasts);
};

/* Only the cost model and the correction are ever served. The others are for comparison. */
enum selector_id {
    SELECTOR_CSR,
    SELECTOR_COST,
    SELECTOR_CORRECTION,
    SELECTOR_WISE,
    SELECTOR_DIESEL,
    SELECTOR_FOREST,
    SELECTOR_BOTTLENECK_TREE,
    SELECTOR_BOUNDS,
    SELECTOR_COUNT,
    LEARNER_RCM = SELECTOR_COUNT, /* fitted and stored as a selector is, but picks nothing */
    LEARNER_COUNT
};

extern const struct selector *const selector_table[LEARNER_COUNT];

extern const struct selector correction_selector, wise_selector, diesel_selector, forest_selector,
    bottleneck_tree_selector, bounds_selector, rcm_learner;

/* SELECTOR_COUNT if there is none of that name, which may be NULL. */
enum selector_id selector_named(const char *name);

#define EVERY_SELECTOR (~0U)

/* Fitted learners, ready to be asked. Zero is the set of the selectors that learn nothing. */
struct selector_set {
    void *states[LEARNER_COUNT];
    struct arena arena;
};

/* Checks all of `stored`, an object with a member for each learner that was fitted, and keeps those whose
 * bits are `wanted`. Free the set in either case. */
bool selector_set_load(struct selector_set *fitted, const json_t *stored, unsigned wanted,
                       struct error *error);

static inline bool selector_set_has(const struct selector_set *fitted, enum selector_id id)
{
    return !selector_table[id]->fit || fitted->states[id];
}

void selector_set_free(struct selector_set *fitted);

/* For a `fit` or `load`: passes `result` on, and reports a lack of memory if it is NULL. */
void *selector_result(void *result, struct error *error);

/* For a `load`: whether that element is a whole number from `least` to `most`. */
bool stored_whole(const json_t *array, size_t index, int32_t least, int32_t most, int32_t *number);

/* WISE's class, from C0 (a slowdown) to C6, of a time over the baseline's. */
int wise_class(double ratio);

#endif
