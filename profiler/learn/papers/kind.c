#include "profiler/learn/papers/kind.h"

#include "profiler/json/fields.h"
#include "profiler/json/timings.h"

static struct variant kind_of(const struct variant *variant)
{
    struct variant kind = {.family = variant->family};
    const struct setting *setting = NULL;
    while ((setting = setting_next(variant->family, setting)))
        if (setting->is_method)
            setting_put(&kind, setting->offset, setting_get(variant, setting->offset));
    return kind;
}

/* kinds->count if it is not there. */
static int find(const struct kinds *kinds, const struct variant *variant)
{
    struct variant kind = kind_of(variant);
    int i = 0;
    while (i < kinds->count &&
           (kinds->list[i].family != kind.family || !variant_equal(&kinds->list[i], &kind)))
        i++;
    return i;
}

void kinds_include(struct kinds *kinds, const struct variant *variant)
{
    if (kinds->count < KINDS_MAX && find(kinds, variant) == kinds->count)
        kinds->list[kinds->count++] = kind_of(variant);
}

void kinds_represent(const struct kinds *kinds, const struct forecast *forecasts, int count,
                     int representatives[KINDS_MAX])
{
    for (int kind = 0; kind < KINDS_MAX; kind++)
        representatives[kind] = -1;
    for (int i = 0; i < count; i++) {
        int kind = find(kinds, &forecasts[i].variant);
        if (kind < kinds->count &&
            (representatives[kind] < 0 ||
             forecasts[i].cost.seconds < forecasts[representatives[kind]].cost.seconds))
            representatives[kind] = i;
    }
}

int kinds_choose(const struct kinds *kinds, const float *merits, const int representatives[KINDS_MAX])
{
    int choice = -1;
    float most = 0;
    for (int kind = 0; kind < kinds->count; kind++) {
        if (representatives[kind] >= 0 && merits[kind] > most) {
            most = merits[kind];
            choice = representatives[kind];
        }
    }
    return choice;
}

json_t *kinds_to_json(const struct kinds *kinds)
{
    json_t *names = json_array();
    for (int kind = 0; kind < kinds->count; kind++)
        names = with_element(names, kernel_to_json(&kinds->list[kind]));
    return names;
}

bool kinds_from_json(const json_t *json, struct kinds *kinds, struct error *error)
{
    size_t count = json_array_size(json);
    bool ok = count > 0 && count <= KINDS_MAX;
    for (size_t kind = 0; kind < count && ok; kind++) {
        const char *name = json_string_value(json_array_get(json, kind));
        if ((ok = name != NULL) && !kernel_from_name(name, &kinds->list[kind]))
            kinds->list[kind] = (struct variant){0};
    }
    kinds->count = ok ? (int)count : 0;
    return ok || FAIL(error, ERROR_INVALID, "\"kinds\" must be a list of 1 to %d names", KINDS_MAX);
}
