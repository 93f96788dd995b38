/* Elafrou, Goumas and Koziris's two classifiers of bottlenecks. One measures the bounds, and the other is a
 * multi-label tree that learns to say the same from features. */
#include "profiler/learn/papers/grove.h"
#include "profiler/learn/selector.h"

enum { CLASS_BITS = 4 };

static const struct cart_rules rules = {
    .label_bits = CLASS_BITS, .depth_limit = CART_DEPTH_MAX, .leaf_weight = 1};

static bool has_bounds(const struct sample *sample)
{
    return sample->bounds.csr > 0;
}

static int pick_by_bounds(const void *state, const struct question *question)
{
    (void)state;
    if (!has_bounds(question->sample))
        return ABSTAINS;
    return bounds_choose(bounds_classify(&question->sample->bounds), question->request, question->forecasts,
                         question->count);
}

const struct selector bounds_selector = {.name = "elafrou_bounds",
                                         .title = "Elafrou's bounds",
                                         .numbers = NUMBERS_CORRECTED,
                                         .needs_measurements = true,
                                         .pick = pick_by_bounds};

static json_t *fit(const struct primer *primer, struct error *error)
{
    struct nursery nursery;
    if (!nursery_open(&nursery, FROM_ELAFROU, &primer->dataset, error))
        return NULL;
    for (int row = 0; row < primer->dataset.count; row++) {
        const struct sample *sample = &primer->dataset.samples[row];
        if ((nursery.weights[row] = nursery.usable[row] && has_bounds(sample)))
            nursery.labels[row] = (int)bounds_classify(&sample->bounds);
    }
    nursery_grow(&nursery, &rules);
    return nursery_close(&nursery, "no sample has measured bounds", error);
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    struct grove *grove = selector_result(arena_alloc(arena, 1, sizeof *grove), error);
    return grove && grove_load(grove, stored, 1 << CLASS_BITS, arena, error) ? grove : NULL;
}

static int pick_by_tree(const void *state, const struct question *question)
{
    int classes[GROVE_TREES_MAX] = {0};
    if (!grove_labels(state, question->request, question->machine, classes))
        return ABSTAINS;
    return bounds_choose(classes[0], question->request, question->forecasts, question->count);
}

const struct selector bottleneck_tree_selector = {.name = "elafrou_tree",
                                                  .title = "Elafrou's tree",
                                                  .numbers = NUMBERS_CORRECTED,
                                                  .fit = fit,
                                                  .load = load,
                                                  .pick = pick_by_tree};
