#include "profiler/learn/papers/grove.h"

#include "profiler/json/fields.h"
#include "profiler/learn/dice.h"

#include <math.h>
#include <string.h>

/* More trees gain little, and these are already half of a stored model. */
enum { FOREST_TREES = 64, FOREST_LEAF_WEIGHT = 2 };

bool nursery_open(struct nursery *nursery, unsigned sources, const struct dataset *dataset,
                  struct error *error)
{
    *nursery = (struct nursery){.attributes = attributes_of(sources), .arena.small_pages = true};
    struct arena *arena = &nursery->arena;
    nursery->labels = arena_alloc(arena, dataset->count, sizeof(int));
    nursery->weights = arena_alloc(arena, dataset->count, sizeof(int));
    if ((nursery->labels && nursery->weights) || fail_for_memory(error))
        nursery->usable = attributes_tabulate(&nursery->attributes, dataset, &nursery->data, arena, error);
    if (nursery->usable)
        nursery->trees = json_array();
    else
        arena_release(arena);
    return nursery->usable != NULL;
}

void nursery_grow(struct nursery *nursery, const struct cart_rules *rules)
{
    for (int row = 0; row < nursery->data.rows; row++)
        nursery->had_rows |= nursery->weights[row] > 0;
    nursery->trees =
        with_element(nursery->trees, cart_grow(&nursery->data, nursery->labels, nursery->weights, rules));
}

void nursery_grow_forest(struct nursery *nursery, double effort)
{
    int rows = nursery->data.rows, pool_count = 0;
    int *pool = arena_alloc(&nursery->arena, rows, sizeof *pool);
    if (!pool) {
        nursery->trees = with_element(nursery->trees, NULL);
        return;
    }
    for (int row = 0; row < rows; row++)
        if (nursery->weights[row] > 0)
            pool[pool_count++] = row;
    struct cart_rules rules = {.depth_limit = CART_DEPTH_MAX,
                               .leaf_weight = FOREST_LEAF_WEIGHT,
                               .tries = (int)ceil(sqrt(nursery->data.columns))};
    uint64_t seed = 1;
    for (int tree = 0; tree < (int)ceil(effort * FOREST_TREES); tree++) {
        memset(nursery->weights, 0, rows * sizeof *nursery->weights);
        for (int i = 0; i < pool_count; i++)
            nursery->weights[pool[dice_below(&seed, pool_count)]]++;
        rules.seed = random_bits(&seed);
        nursery_grow(nursery, &rules);
    }
}

json_t *nursery_close(struct nursery *nursery, const char *if_empty, struct error *error)
{
    arena_release(&nursery->arena);
    json_t *stored = with_member(json_object(), "inputs", attributes_to_json(&nursery->attributes));
    stored = with_member(stored, "trees", nursery->trees);
    if (stored ? nursery->had_rows || FAIL(error, ERROR_NOT_APPLICABLE, "%s", if_empty)
               : fail_for_memory(error))
        return stored;
    json_decref(stored);
    return NULL;
}

bool grove_load(struct grove *grove, const json_t *stored, int labels, struct arena *arena,
                struct error *error)
{
    const json_t *trees = json_object_get(stored, "trees");
    if (!attributes_from_json(json_object_get(stored, "inputs"), &grove->attributes, error))
        return false;
    if (json_array_size(trees) == 0 || json_array_size(trees) > GROVE_TREES_MAX)
        return FAIL(error, ERROR_INVALID, "\"trees\" must be a list of 1 to %d trees", GROVE_TREES_MAX);
    grove->count = (int)json_array_size(trees);
    for (int i = 0; i < grove->count; i++)
        if (!(grove->trees[i] =
                  cart_load(json_array_get(trees, i), grove->attributes.count, labels, arena, error)))
            return false;
    return true;
}

bool grove_labels(const struct grove *grove, const struct request *request, const struct machine *machine,
                  int labels[GROVE_TREES_MAX])
{
    int32_t values[CART_COLUMNS_MAX];
    if (!attributes_read(&grove->attributes, request, machine, values))
        return false;
    for (int i = 0; i < grove->count; i++)
        labels[i] = cart_label(grove->trees[i], values);
    return true;
}
