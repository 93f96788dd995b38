/* Elafrou, Goumas and Koziris's two classifiers of bottlenecks. One measures the bounds, and the other is a
 * multi-label tree that learns to say the same from features. */
#include "profiler/learn/papers/cart_ensemble.h"

enum { CLASS_BITS = 4 };

static const struct cart_rules rules = {
    .label_bits = CLASS_BITS, .depth_limit = CART_DEPTH_MAX, .leaf_weight = 1};

static bool has_bounds(const struct sample *sample)
{
    return sample->bounds.csr > 0;
}

static int pick_by_bounds(const void *state, const struct sample *sample, const struct forecast *forecasts)
{
    (void)state;
    if (!has_bounds(sample))
        return ABSTAINS;
    return bounds_choose(bounds_classify(&sample->bounds), &sample->request, forecasts, sample->count);
}

const struct selector bounds_selector = {
    .name = "elafrou_bounds", .title = "Elafrou's bounds", .pick = pick_by_bounds};

static json_t *fit(const struct training_set *training, struct error *error)
{
    struct cart_ensemble_builder builder;
    if (!cart_ensemble_begin(&builder, FROM_ELAFROU, &training->dataset, error))
        return NULL;
    for (int row = 0; row < training->dataset.count; row++) {
        const struct sample *sample = &training->dataset.samples[row];
        if ((builder.weights[row] = builder.usable[row] && has_bounds(sample)))
            builder.labels[row] = (int)bounds_classify(&sample->bounds);
    }
    cart_ensemble_add_tree(&builder, &rules);
    return cart_ensemble_finish(&builder, NULL, "no sample has measured bounds", error);
}

static void *load(const json_t *stored, struct arena *arena, struct error *error)
{
    return cart_ensemble_load(stored, 1 << CLASS_BITS, arena, error);
}

static int pick_by_tree(const void *state, const struct sample *sample, const struct forecast *forecasts)
{
    int classes[ENSEMBLE_TREES_MAX] = {0};
    if (!cart_ensemble_labels(state, &sample->request, &sample->machine, classes))
        return ABSTAINS;
    return bounds_choose(classes[0], &sample->request, forecasts, sample->count);
}

const struct selector bottleneck_tree_selector = {
    .name = "elafrou_tree", .title = "Elafrou's tree", .fit = fit, .load = load, .pick = pick_by_tree};
