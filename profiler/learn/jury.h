/* Fitted selectors, ready to be asked. */
#ifndef SPMV_PROFILER_LEARN_JURY_H
#define SPMV_PROFILER_LEARN_JURY_H

#include "profiler/learn/papers/rcm_forest.h"
#include "profiler/learn/selector.h"

/* The stored form is an object with a member for each selector that was fitted, and this one. */
#define RCM_FOREST_NAME "rcm_forest"

#define EVERY_SELECTOR (~0U)

/* Zero is a jury of the selectors that learn nothing. */
struct jury {
    void *states[SELECTOR_COUNT];
    const struct grove *rcm_forest; /* may be NULL */
    struct arena arena;
};

/* Checks all of `stored`, and keeps the selectors whose bits are `wanted`. Free the jury in either case. */
bool jury_load(struct jury *jury, const json_t *stored, unsigned wanted, struct error *error);

static inline bool jury_has(const struct jury *jury, enum selector_id id)
{
    return !selector_table[id]->fit || jury->states[id];
}

/* ABSTAINS if the selector goes by its numbers, was not fitted, or lacks its features. */
int jury_pick(const struct jury *jury, enum selector_id id, const struct question *question);

/* Applies the correction, if there is one. */
void jury_correct(const struct jury *jury, const struct request *request, const struct machine *machine,
                  struct forecast *forecasts, int count);

void jury_free(struct jury *jury);

/* Makes `pick` the fastest, by raising the times of those that were faster. The baseline is the measure of
 * all speedups and so is never raised for another kernel; a pick that is no faster is put just ahead of it.
 */
void forecasts_promote(struct forecast *forecasts, int count, int pick);

/* The least time of the first forecast's kernel, which is the baseline. */
double forecasts_baseline_seconds(const struct forecast *forecasts, int count);

#endif
