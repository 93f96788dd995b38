#include "profiler/learn/papers/rcm_forest.h"

#include <math.h>

static double least_seconds(const struct sample *sample, int ordering)
{
    double seconds = INFINITY;
    for (int i = 0; i < sample->count; i++)
        if (sample->timings[i].variant.ordering == ordering)
            seconds = fmin(seconds, sample->timings[i].seconds);
    return seconds;
}

enum rcm_outcome rcm_outcome(const struct sample *sample)
{
    double seconds = least_seconds(sample, ORDER_RCM);
    return isinf(seconds) ? RCM_UNTRIED : seconds < least_seconds(sample, 0) ? RCM_PAYS : RCM_LOSES;
}

static json_t *fit(const struct training_set *training, struct error *error)
{
    struct cart_ensemble_builder builder;
    if (!cart_ensemble_begin(&builder, FROM_SPARCITY, &training->dataset, error))
        return NULL;
    for (int row = 0; row < training->dataset.count; row++) {
        enum rcm_outcome outcome = rcm_outcome(&training->dataset.samples[row]);
        builder.weights[row] = builder.usable[row] && outcome != RCM_UNTRIED;
        builder.labels[row] = outcome == RCM_PAYS;
    }
    cart_ensemble_add_forest(&builder, training->effort);
    return cart_ensemble_finish(&builder, NULL, "no sample has a timing with RCM", error);
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    return cart_ensemble_load(stored, 2, arena, error);
}

const struct selector rcm_learner = {.name = "rcm_forest", .fit = fit, .load = load};

double rcm_forest_vote(const struct cart_ensemble *forest, const struct request *request,
                       const struct machine *machine)
{
    int labels[ENSEMBLE_TREES_MAX], ayes = 0;
    if (!forest || !cart_ensemble_labels(forest, request, machine, labels))
        return NAN;
    for (int tree = 0; tree < forest->count; tree++)
        ayes += labels[tree];
    return (double)ayes / forest->count;
}
