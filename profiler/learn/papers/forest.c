/* A random forest votes for the fastest kind. Its inputs are the features that every request has. */
#include "profiler/learn/papers/cart_ensemble.h"

static json_t *fit(const struct training_set *training, struct error *error)
{
    struct cart_ensemble_builder builder;
    if (!cart_ensemble_begin(&builder, FROM_KERNELS, &training->dataset, error))
        return NULL;
    for (int row = 0; row < training->dataset.count; row++) {
        builder.weights[row] = builder.usable[row];
        builder.labels[row] = training->best_kinds[row];
    }
    cart_ensemble_add_forest(&builder, training->effort);
    return cart_ensemble_finish(&builder, &training->kinds, "there are no timings", error);
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    struct kinds kinds;
    if (!kinds_from_json(json_object_get(stored, "kinds"), &kinds, error))
        return NULL;
    struct cart_ensemble *forest = cart_ensemble_load(stored, kinds.count, arena, error);
    if (forest)
        forest->kinds = kinds;
    return forest;
}

static int pick(const void *state, const struct sample *sample, const struct forecast *forecasts)
{
    const struct cart_ensemble *forest = state;
    int kinds[ENSEMBLE_TREES_MAX];
    if (!cart_ensemble_labels(forest, &sample->request, &sample->machine, kinds))
        return ABSTAINS;
    float votes[KINDS_MAX] = {0};
    for (int tree = 0; tree < forest->count; tree++)
        votes[kinds[tree]]++;
    int representatives[KINDS_MAX];
    kinds_represent(&forest->kinds, forecasts, sample->count, representatives);
    return kinds_choose(&forest->kinds, votes, representatives);
}

const struct selector forest_selector = {
    .name = "forest", .title = "Random forest", .fit = fit, .load = load, .pick = pick};
