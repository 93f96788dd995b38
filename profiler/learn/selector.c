#include "profiler/learn/selector.h"

#include <string.h>

static int pick_baseline(const void *state, const struct sample *sample, const struct forecast *forecasts)
{
    (void)state, (void)forecasts;
    return sample_baseline(sample);
}

static const struct selector csr_selector = {.name = "csr", .title = "Always CSR", .pick = pick_baseline};
static const struct selector cost_selector = {.name = "cost_model", .title = "Cost model"};

const struct selector *const selector_table[LEARNER_COUNT] = {
    [SELECTOR_CSR] = &csr_selector,
    [SELECTOR_COST] = &cost_selector,
    [SELECTOR_CORRECTION] = &correction_selector,
    [SELECTOR_WISE] = &wise_selector,
    [SELECTOR_DIESEL] = &diesel_selector,
    [SELECTOR_FOREST] = &forest_selector,
    [SELECTOR_BOTTLENECK_TREE] = &bottleneck_tree_selector,
    [SELECTOR_BOUNDS] = &bounds_selector,
    [LEARNER_RCM] = &rcm_learner,
};

enum selector_id selector_named(const char *name)
{
    enum selector_id id = 0;
    while (id < SELECTOR_COUNT && (!name || strcmp(name, selector_table[id]->name) != 0))
        id++;
    return id;
}

bool selector_set_load(struct selector_set *fitted, const json_t *stored, unsigned wanted,
                       struct error *error)
{
    *fitted = (struct selector_set){.arena.small_pages = true};
    if (!json_is_object(stored))
        return FAIL(error, ERROR_INVALID, "the model's \"selectors\" must be a JSON object");
    for (enum selector_id id = 0; id < LEARNER_COUNT; id++) {
        const struct selector *selector = selector_table[id];
        const json_t *member = json_object_get(stored, selector->name);
        if (!member || !selector->load)
            continue;
        bool kept = wanted >> id & 1;
        struct arena scratch = {.small_pages = true};
        struct error cause;
        void *state = selector->load(member, kept ? &fitted->arena : &scratch, &cause);
        fitted->states[id] = kept ? state : NULL;
        arena_release(&scratch);
        if (!state)
            return FAIL(error, cause.code, "in the model's \"%s\": %s", selector->name, cause.message);
    }
    return true;
}

void selector_set_free(struct selector_set *fitted)
{
    arena_release(&fitted->arena);
}

void *selector_result(void *result, struct error *error)
{
    if (!result)
        fail_for_memory(error);
    return result;
}

bool stored_whole(const json_t *array, size_t index, int32_t least, int32_t most, int32_t *number)
{
    const json_t *element = json_array_get(array, index);
    json_int_t value = json_integer_value(element);
    *number = (int32_t)value;
    return json_is_integer(element) && value >= least && value <= most;
}
