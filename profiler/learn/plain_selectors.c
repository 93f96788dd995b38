/* The selectors that classify nothing. */
#include "profiler/learn/correction/correction.h"
#include "profiler/learn/selector.h"

/* On its better thread count, as in every speedup. */
static int pick_baseline(const void *state, const struct selector_query *query)
{
    (void)state;
    const struct timing *timings = query->sample->timings;
    int pick = 0;
    for (int i = 1; i < query->count; i++)
        if (variant_equal(&timings[i].variant, &timings[0].variant) &&
            timings[i].seconds < timings[pick].seconds)
            pick = i;
    return pick;
}

const struct selector csr_selector = {
    .name = "csr", .title = "Always CSR", .needs_measurements = true, .pick = pick_baseline};

const struct selector cost_selector = {
    .name = "cost_model", .title = "Cost model", .numbers = NUMBERS_ESTIMATED};

static json_t *fit(const struct training_set *training, struct error *error)
{
    return correction_fit(&training->dataset, training->prior, error);
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    (void)arena;
    return correction_load(stored, error);
}

static void release(void *state)
{
    correction_free(state);
}

const struct selector correction_selector = {.name = "correction",
                                             .title = "Boosted correction",
                                             .numbers = NUMBERS_CORRECTED,
                                             .has_own_threads = true,
                                             .fit = fit,
                                             .load = load,
                                             .release = release};
