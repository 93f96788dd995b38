#include "profiler/learn/papers/cart_ensemble.h"

#include "profiler/json/fields.h"
#include "profiler/matrices/generate/random.h"

#include <math.h>
#include <string.h>

/* More trees gain little, and these are already half of a stored model. */
enum { FOREST_TREES = 64, FOREST_LEAF_WEIGHT = 2 };

bool cart_ensemble_begin(struct cart_ensemble_builder *builder, unsigned sources,
                         const struct dataset *dataset, struct error *error)
{
    *builder =
        (struct cart_ensemble_builder){.attributes = attributes_of(sources), .arena.small_pages = true};
    struct arena *arena = &builder->arena;
    builder->labels = arena_alloc(arena, dataset->count, sizeof(int));
    builder->weights = arena_alloc(arena, dataset->count, sizeof(int));
    if ((builder->labels && builder->weights) || fail_for_memory(error))
        builder->usable = attributes_tabulate(&builder->attributes, dataset, &builder->data, arena, error);
    if (builder->usable)
        builder->trees = json_array();
    else
        arena_release(arena);
    return builder->usable != NULL;
}

void cart_ensemble_add_tree(struct cart_ensemble_builder *builder, const struct cart_rules *rules)
{
    for (int row = 0; row < builder->data.rows; row++)
        builder->had_rows |= builder->weights[row] > 0;
    builder->trees =
        with_element(builder->trees, cart_grow(&builder->data, builder->labels, builder->weights, rules));
}

void cart_ensemble_add_forest(struct cart_ensemble_builder *builder, double effort)
{
    int rows = builder->data.rows, pool_count = 0;
    int *pool = arena_alloc(&builder->arena, rows, sizeof *pool);
    if (!pool) {
        builder->trees = with_element(builder->trees, NULL);
        return;
    }
    for (int row = 0; row < rows; row++)
        if (builder->weights[row] > 0)
            pool[pool_count++] = row;
    struct cart_rules rules = {.depth_limit = CART_DEPTH_MAX,
                               .leaf_weight = FOREST_LEAF_WEIGHT,
                               .tries = (int)ceil(sqrt(builder->data.columns))};
    uint64_t seed = 1;
    for (int tree = 0; tree < (int)ceil(effort * FOREST_TREES); tree++) {
        memset(builder->weights, 0, rows * sizeof *builder->weights);
        for (int i = 0; i < pool_count; i++)
            builder->weights[pool[random_below(&seed, pool_count)]]++;
        rules.seed = random_bits(&seed);
        cart_ensemble_add_tree(builder, &rules);
    }
}

json_t *cart_ensemble_finish(struct cart_ensemble_builder *builder, const struct kinds *kinds,
                             const char *if_empty, struct error *error)
{
    arena_release(&builder->arena);
    json_t *stored = with_member(json_object(), "inputs", attributes_to_json(&builder->attributes));
    stored = with_member(stored, "trees", builder->trees);
    if (kinds)
        stored = with_member(stored, "kinds", kinds_to_json(kinds));
    if (stored ? builder->had_rows || FAIL(error, ERROR_NOT_APPLICABLE, "%s", if_empty)
               : fail_for_memory(error))
        return stored;
    json_decref(stored);
    return NULL;
}

static bool read_trees(struct cart_ensemble *ensemble, const json_t *stored, int labels, struct arena *arena,
                       struct error *error)
{
    const json_t *trees = json_object_get(stored, "trees");
    if (!attributes_from_json(json_object_get(stored, "inputs"), &ensemble->attributes, error))
        return false;
    if (json_array_size(trees) == 0 || json_array_size(trees) > ENSEMBLE_TREES_MAX)
        return FAIL(error, ERROR_INVALID, "\"trees\" must be a list of 1 to %d trees", ENSEMBLE_TREES_MAX);
    ensemble->count = (int)json_array_size(trees);
    for (int i = 0; i < ensemble->count; i++)
        if (!(ensemble->trees[i] =
                  cart_load(json_array_get(trees, i), ensemble->attributes.count, labels, arena, error)))
            return false;
    return true;
}

struct cart_ensemble *cart_ensemble_load(const json_t *stored, int labels, struct arena *arena,
                                         struct error *error)
{
    struct cart_ensemble *ensemble = selector_result(arena_alloc(arena, 1, sizeof *ensemble), error);
    return ensemble && read_trees(ensemble, stored, labels, arena, error) ? ensemble : NULL;
}

bool cart_ensemble_labels(const struct cart_ensemble *ensemble, const struct request *request,
                          const struct machine *machine, int labels[ENSEMBLE_TREES_MAX])
{
    int32_t values[CART_COLUMNS_MAX];
    if (!attributes_read(&ensemble->attributes, request, machine, values))
        return false;
    for (int i = 0; i < ensemble->count; i++)
        labels[i] = cart_label(ensemble->trees[i], values);
    return true;
}
