#include "profiler/learn/correction/boost.h"

#include "profiler/json/fields.h"
#include "profiler/learn/selector.h"

#include <math.h>

/* Stored values are whole multiples of this. */
static const double value_unit = 1e-6;

void ensemble_credit(const struct ensemble *ensemble, const struct inputs *row, double sign,
                     double credits[INPUTS_MAX])
{
    for (const struct boosted_tree *tree = ensemble->trees; tree < ensemble->trees + ensemble->count;
         tree++) {
        for (unsigned node = 0, next; node < BOOST_SPLITS; node = next) {
            next = 2 * node + 1 + (row->values[tree->splits[node].input] > tree->splits[node].threshold);
            credits[tree->splits[node].input] += sign * (tree->values[next] - tree->values[node]);
        }
    }
}

/* Each split's input and threshold, and then each node's value. */
static json_t *tree_to_json(const struct boosted_tree *tree)
{
    json_t *json = json_array();
    for (int node = 0; node < BOOST_SPLITS; node++) {
        json = with_element(json, json_integer(tree->splits[node].input));
        json = with_element(json, json_integer(tree->splits[node].threshold));
    }
    for (int node = 0; node < BOOST_NODES; node++)
        json = with_element(json, json_integer(llround(tree->values[node] / value_unit)));
    return json;
}

json_t *ensemble_to_json(const struct ensemble *ensemble)
{
    json_t *json = json_array();
    for (int i = 0; i < ensemble->count; i++)
        json = with_element(json, tree_to_json(&ensemble->trees[i]));
    return json;
}

static bool tree_from_json(const json_t *json, const int *input_map, int input_count,
                           struct boosted_tree *tree)
{
    enum { UNITS_MAX = 100000000 };
    size_t index = 0;
    int32_t input, threshold, units;
    for (int node = 0; node < BOOST_SPLITS; node++, index += 2) {
        if (!stored_whole(json, index, 0, input_count - 1, &input) ||
            !stored_whole(json, index + 1, 0, UINT16_MAX, &threshold))
            return false;
        tree->splits[node].input = (uint16_t)input_map[input];
        tree->splits[node].threshold = (uint16_t)threshold;
    }
    for (int node = 0; node < BOOST_NODES; node++, index++) {
        if (!stored_whole(json, index, -UNITS_MAX, UNITS_MAX, &units))
            return false;
        tree->values[node] = (float)((double)units * value_unit);
    }
    return index == json_array_size(json);
}

bool ensemble_from_json(const json_t *json, const int *input_map, int input_count, struct ensemble *ensemble,
                        struct arena *arena, struct error *error)
{
    size_t count = json_array_size(json);
    *ensemble = (struct ensemble){0};
    if (!json_is_array(json) || count > BOOST_TREES_MAX)
        return FAIL(error, ERROR_INVALID, "boosted trees must be an array of at most %d", BOOST_TREES_MAX);
    if (!(ensemble->trees = arena_alloc(arena, (int64_t)count, sizeof *ensemble->trees)))
        return fail_for_memory(error);
    for (; ensemble->count < (int)count; ensemble->count++)
        if (!tree_from_json(json_array_get(json, ensemble->count), input_map, input_count,
                            &ensemble->trees[ensemble->count]))
            return FAIL(error, ERROR_INVALID, "boosted tree %d is damaged", ensemble->count);
    return ensemble_index(ensemble, arena) || fail_for_memory(error);
}
