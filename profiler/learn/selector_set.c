#include "profiler/learn/selector_set.h"

#include "profiler/learn/correction/correction.h"

#include <math.h>

static bool blame(const char *name, struct error *error)
{
    struct error cause = error ? *error : (struct error){0};
    return FAIL(error, cause.code, "in the model's \"%s\": %s", name, cause.message);
}

static bool load_selector(struct selector_set *fitted, enum selector_id id, const json_t *stored, bool wanted,
                          struct error *error)
{
    const struct selector *selector = selector_table[id];
    struct arena scratch = {.small_pages = true};
    void *state = selector->load(stored, wanted ? &fitted->arena : &scratch, error);
    bool ok = state != NULL;
    if (wanted)
        fitted->states[id] = state;
    else if (ok && selector->release)
        selector->release(state);
    arena_release(&scratch);
    return ok || blame(selector->name, error);
}

bool selector_set_load(struct selector_set *fitted, const json_t *stored, unsigned wanted,
                       struct error *error)
{
    *fitted = (struct selector_set){.arena.small_pages = true};
    if (!json_is_object(stored))
        return FAIL(error, ERROR_INVALID, "the model's \"selectors\" must be a JSON object");
    for (enum selector_id id = 0; id < SELECTOR_COUNT; id++) {
        const json_t *member = json_object_get(stored, selector_table[id]->name);
        if (member && selector_table[id]->load && !load_selector(fitted, id, member, wanted >> id & 1, error))
            return false;
    }
    const json_t *forest = json_object_get(stored, RCM_FOREST_NAME);
    return !forest || (fitted->rcm_forest = rcm_forest_load(forest, &fitted->arena, error)) ||
           blame(RCM_FOREST_NAME, error);
}

int selector_set_pick(const struct selector_set *fitted, enum selector_id id,
                      const struct selector_query *query)
{
    const struct selector *selector = selector_table[id];
    return selector->pick && selector_set_has(fitted, id) ? selector->pick(fitted->states[id], query)
                                                          : ABSTAINS;
}

void selector_set_correct(const struct selector_set *fitted, const struct request *request,
                          const struct machine *machine, struct forecast *forecasts, int count)
{
    if (!fitted->states[SELECTOR_CORRECTION])
        return;
    struct predictor predictor = correction_predictor(fitted->states[SELECTOR_CORRECTION]);
    predictor.refine(predictor.context, request, machine, forecasts, count);
}

void selector_set_free(struct selector_set *fitted)
{
    for (enum selector_id id = 0; id < SELECTOR_COUNT; id++) {
        if (fitted->states[id] && selector_table[id]->release)
            selector_table[id]->release(fitted->states[id]);
        fitted->states[id] = NULL;
    }
    fitted->rcm_forest = NULL;
    arena_release(&fitted->arena);
}

double forecasts_baseline_seconds(const struct forecast *forecasts, int count)
{
    double seconds = forecasts[0].seconds;
    for (int i = 1; i < count; i++)
        if (variant_equal(&forecasts[i].variant, &forecasts[0].variant))
            seconds = fmin(seconds, forecasts[i].seconds);
    return seconds;
}

void forecasts_promote(struct forecast *forecasts, int count, int pick)
{
    const double margin = 1.001;
    struct forecast *leader = &forecasts[pick];
    double baseline_seconds = forecasts_baseline_seconds(forecasts, count);
    leader->seconds = variant_equal(&leader->variant, &forecasts[0].variant)
                          ? baseline_seconds
                          : fmin(leader->seconds, baseline_seconds / (margin * margin));
    leader->source = SOURCE_MODEL;
    for (int i = 0; i < count; i++)
        if (i != pick)
            forecasts[i].seconds = fmax(forecasts[i].seconds, leader->seconds * margin);
}
