/* A selector is one way to pick a kernel. A new one is a file in papers/ and a row of the table. */
#ifndef SPMV_PROFILER_LEARN_SELECTOR_H
#define SPMV_PROFILER_LEARN_SELECTOR_H

#include "profiler/learn/training_set.h"

struct selector_query {
    const struct request *request;
    const struct machine *machine;
    const struct forecast *forecasts; /* the cost model's */
    int count;
    const struct sample *sample; /* what was measured */
};

enum { ABSTAINS = -1 };

/* Where the times that go with a selector's pick come from. */
enum numbers { NUMBERS_NONE, NUMBERS_ESTIMATED, NUMBERS_CORRECTED };

struct selector {
    const char *name;
    const char *title;
    enum numbers numbers;
    bool needs_measurements; /* which no request has */
    bool has_own_threads;    /* in `fit` */

    /* Returns the stored form. ERROR_NOT_APPLICABLE leaves the selector out of the model. NULL, as is `load`,
     * in one that learns nothing. */
    json_t *(*fit)(const struct training_set *training, struct error *error);
    /* Checks everything, and returns the state. */
    void *(*load)(const json_t *stored, struct arena *arena, struct error *error);
    /* The forecast to use, or ABSTAINS. NULL in one that goes by its numbers alone. */
    int (*pick)(const void *state, const struct selector_query *query);
    /* Frees what is not in the arena. May be NULL. */
    void (*release)(void *state);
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
    SELECTOR_COUNT
};

extern const struct selector *const selector_table[SELECTOR_COUNT];

extern const struct selector csr_selector, cost_selector, correction_selector, wise_selector, diesel_selector,
    forest_selector, bottleneck_tree_selector, bounds_selector;

/* SELECTOR_COUNT if there is none of that name, which may be NULL. */
enum selector_id selector_named(const char *name);

/* For a `fit` or `load`: passes `result` on, and reports a lack of memory if it is NULL. */
void *selector_result(void *result, struct error *error);

/* WISE's class, from C0 (a slowdown) to C6, of a time over the baseline's. */
int wise_class(double ratio);

#endif
