/* A random forest votes for the fastest kind. Its inputs are the features that every request has. */
#include "profiler/json/fields.h"
#include "profiler/learn/papers/grove.h"
#include "profiler/learn/selector.h"

struct forest {
    struct kinds kinds;
    struct grove grove;
};

static json_t *fit(const struct primer *primer, struct error *error)
{
    struct nursery nursery;
    if (!nursery_open(&nursery, FROM_KERNELS, &primer->dataset, error))
        return NULL;
    for (int row = 0; row < primer->dataset.count; row++) {
        nursery.weights[row] = nursery.usable[row];
        nursery.labels[row] = primer->best_kinds[row];
    }
    nursery_grow_forest(&nursery, primer->effort);
    json_t *stored = nursery_close(&nursery, "there are no timings", error);
    return stored ? selector_result(with_member(stored, "kinds", kinds_to_json(&primer->kinds)), error)
                  : NULL;
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    struct forest *forest = selector_result(arena_alloc(arena, 1, sizeof *forest), error);
    bool ok = forest && kinds_from_json(json_object_get(stored, "kinds"), &forest->kinds, error) &&
              grove_load(&forest->grove, stored, forest->kinds.count, arena, error);
    return ok ? forest : NULL;
}

static int pick(const void *state, const struct question *question)
{
    const struct forest *forest = state;
    int kinds[GROVE_TREES_MAX];
    if (!grove_labels(&forest->grove, question->request, question->machine, kinds))
        return ABSTAINS;
    float votes[KINDS_MAX] = {0};
    for (int tree = 0; tree < forest->grove.count; tree++)
        votes[kinds[tree]]++;
    int representatives[KINDS_MAX];
    kinds_represent(&forest->kinds, question->forecasts, question->count, representatives);
    return kinds_choose(&forest->kinds, votes, representatives);
}

const struct selector forest_selector = {.name = "forest",
                                         .title = "Random forest",
                                         .numbers = NUMBERS_CORRECTED,
                                         .fit = fit,
                                         .load = load,
                                         .pick = pick};
