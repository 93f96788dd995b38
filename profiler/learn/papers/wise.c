/* WISE (Yesil, Heidarshenas, Morrison and Torrellas): a tree for each kind of kernel predicts its class of
 * speedup, and the highest class wins. */
#include "profiler/learn/papers/cart_ensemble.h"

#include <math.h>

enum { WISE_CLASSES = 7 };

static const struct cart_rules rules = {.depth_limit = 15, .leaf_weight = 1, .pruning = 0.005};

int wise_class(double ratio)
{
    static const double least_ratios[WISE_CLASSES - 1] = {1.05, 0.95, 0.85, 0.75, 0.65, 0.55};
    int found = 0;
    while (found < WISE_CLASSES - 1 && ratio < least_ratios[found])
        found++;
    return found;
}

static json_t *fit(const struct training_set *training, struct error *error)
{
    struct cart_ensemble_builder builder;
    if (!cart_ensemble_begin(&builder, FROM_WISE, &training->dataset, error))
        return NULL;
    for (int kind = 0; kind < training->kinds.count; kind++) {
        for (int row = 0; row < training->dataset.count; row++) {
            builder.weights[row] = builder.usable[row] && !isnan(training->ratios[row][kind]);
            builder.labels[row] = wise_class(training->ratios[row][kind]);
        }
        cart_ensemble_add_tree(&builder, &rules);
    }
    return cart_ensemble_finish(&builder, &training->kinds, "there are no timings", error);
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    struct cart_ensemble *wise = cart_ensemble_load(stored, WISE_CLASSES, arena, error);
    bool ok = wise && kinds_from_json(json_object_get(stored, "kinds"), &wise->kinds, error) &&
              (wise->count == wise->kinds.count ||
               FAIL(error, ERROR_INVALID, "there must be one tree for each kind"));
    return ok ? wise : NULL;
}

/* The paper breaks ties by a fixed order of set-up costs. The cost model extends that order to every kind. */
static bool wins_tie(const struct cost *a, const struct cost *b)
{
    return a->setup_seconds != b->setup_seconds ? a->setup_seconds < b->setup_seconds
                                                : a->seconds < b->seconds;
}

static int pick(const void *state, const struct sample *sample, const struct forecast *forecasts)
{
    const struct cart_ensemble *wise = state;
    int classes[ENSEMBLE_TREES_MAX], representatives[KINDS_MAX];
    if (!cart_ensemble_labels(wise, &sample->request, &sample->machine, classes))
        return ABSTAINS;
    kinds_represent(&wise->kinds, forecasts, sample->count, representatives);
    int choice = ABSTAINS, highest = -1;
    for (int kind = 0; kind < wise->kinds.count; kind++) {
        int rival = representatives[kind];
        if (rival < 0 || classes[kind] < highest)
            continue;
        if (classes[kind] > highest || wins_tie(&forecasts[rival].cost, &forecasts[choice].cost))
            choice = rival;
        highest = classes[kind];
    }
    return choice;
}

const struct selector wise_selector = {
    .name = "wise", .title = "WISE's trees", .fit = fit, .load = load, .pick = pick};
