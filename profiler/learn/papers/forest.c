/* A random forest votes for the fastest kind. Its inputs are the features that every request has. */
#include "profiler/json/fields.h"
#include "profiler/learn/papers/cart_ensemble.h"
#include "profiler/learn/selector.h"

struct forest {
    struct kinds kinds;
    struct cart_ensemble ensemble;
};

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
    json_t *stored = cart_ensemble_finish(&builder, "there are no timings", error);
    return stored ? selector_result(with_member(stored, "kinds", kinds_to_json(&training->kinds)), error)
                  : NULL;
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    struct forest *forest = selector_result(arena_alloc(arena, 1, sizeof *forest), error);
    bool ok = forest && kinds_from_json(json_object_get(stored, "kinds"), &forest->kinds, error) &&
              cart_ensemble_load(&forest->ensemble, stored, forest->kinds.count, arena, error);
    return ok ? forest : NULL;
}

static int pick(const void *state, const struct selector_query *query)
{
    const struct forest *forest = state;
    int kinds[ENSEMBLE_TREES_MAX];
    if (!cart_ensemble_labels(&forest->ensemble, query->request, query->machine, kinds))
        return ABSTAINS;
    float votes[KINDS_MAX] = {0};
    for (int tree = 0; tree < forest->ensemble.count; tree++)
        votes[kinds[tree]]++;
    int representatives[KINDS_MAX];
    kinds_represent(&forest->kinds, query->forecasts, query->count, representatives);
    return kinds_choose(&forest->kinds, votes, representatives);
}

const struct selector forest_selector = {.name = "forest",
                                         .title = "Random forest",
                                         .numbers = NUMBERS_CORRECTED,
                                         .fit = fit,
                                         .load = load,
                                         .pick = pick};
