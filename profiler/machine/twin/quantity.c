#include "profiler/machine/twin/quantity.h"

#include "profiler/json/fields.h"

#include <math.h>
#include <string.h>

const char *const basis_names[BASIS_COUNT] = {"absent", "measured", "simulated", "estimated", "stated"};

json_t *quantity_to_json(struct quantity quantity)
{
    if (quantity_is_known(quantity) && isfinite(quantity.value))
        return json_pack("{s:f, s:s}", "value", quantity.value, "basis", basis_names[quantity.basis]);
    return json_pack("{s:n, s:s, s:o}", "value", "basis", basis_names[BASIS_ABSENT], "reason",
                     text_to_json(quantity.reason ? quantity.reason : "it is not known"));
}

struct quantity quantity_from_json(const json_t *json)
{
    const json_t *value = json_object_get(json, "value");
    const char *name = json_string_value(json_object_get(json, "basis"));
    for (int basis = BASIS_MEASURED; name && json_is_number(value) && basis < BASIS_COUNT; basis++)
        if (strcmp(name, basis_names[basis]) == 0)
            return quantity_of(json_number_value(value), basis);
    return quantity_absent(json_string_value(json_object_get(json, "reason")));
}
