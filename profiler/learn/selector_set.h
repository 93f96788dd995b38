/* Fitted selectors, ready to be asked. */
#ifndef SPMV_PROFILER_LEARN_SELECTOR_SET_H
#define SPMV_PROFILER_LEARN_SELECTOR_SET_H

#include "profiler/learn/papers/rcm_forest.h"
#include "profiler/learn/selector.h"

/* The stored form is an object with a member for each selector that was fitted, and this one. */
#define RCM_FOREST_NAME "rcm_forest"

#define EVERY_SELECTOR (~0U)

/* Zero is the set of the selectors that learn nothing. */
struct selector_set {
    void *states[SELECTOR_COUNT];
    const struct cart_ensemble *rcm_forest; /* may be NULL */
    struct arena arena;
};

/* Checks all of `stored`, and keeps the selectors whose bits are `wanted`. Free the set in either case. */
bool selector_set_load(struct selector_set *fitted, const json_t *stored, unsigned wanted,
                       struct error *error);

static inline bool selector_set_has(const struct selector_set *fitted, enum selector_id id)
{
    return !selector_table[id]->fit || fitted->states[id];
}

/* ABSTAINS if the selector goes by its numbers, was not fitted, or lacks its features. */
int selector_set_pick(const struct selector_set *fitted, enum selector_id id,
                      const struct selector_query *query);

/* Applies the correction, if there is one. */
void selector_set_correct(const struct selector_set *fitted, const struct request *request,
                          const struct machine *machine, struct forecast *forecasts, int count);

void selector_set_free(struct selector_set *fitted);

/* Makes `pick` the fastest, by raising the times of those that were faster. The baseline is the measure of
 * all speedups and so is never raised for another kernel; a pick that is no faster is put just ahead of it.
 */
void forecasts_promote(struct forecast *forecasts, int count, int pick);

/* The least time of the first forecast's kernel, which is the baseline. */
double forecasts_baseline_seconds(const struct forecast *forecasts, int count);

#endif
