#include "profiler/explain/bounds/bounds.h"
#include "profiler/json/fields.h"

const struct bound bound_table[BOUND_COUNT] = {
    {"csr", "P_CSR", "csr/plain as it is", offsetof(struct bounds, csr)},
    {"bandwidth", "P_MB", "CSR at the full bandwidth", offsetof(struct bounds, bandwidth)},
    {"latency", "P_ML", "x read in order", offsetof(struct bounds, latency)},
    {"imbalance", "P_IMB", "every thread as quick as the median", offsetof(struct bounds, imbalance)},
    {"compute", "P_CMP", "no column indices read", offsetof(struct bounds, compute)},
    {"peak", "P_peak", "values alone at the full bandwidth", offsetof(struct bounds, peak)},
};

json_t *bounds_to_json(const struct bounds *bounds)
{
    json_t *json = json_object();
    for (const struct bound *bound = bound_table; bound < bound_table + BOUND_COUNT; bound++)
        json = with_member(json, bound->name, number_to_json(bound_get(bounds, bound)));
    return json;
}

bool bounds_from_json(const json_t *json, struct bounds *bounds, struct error *error)
{
    struct fields fields = fields_open(json, "\"bounds\"", error);
    for (const struct bound *bound = bound_table; bound < bound_table + BOUND_COUNT; bound++)
        fields_number(&fields, bound->name, 0, 1e30, (double *)((char *)bounds + bound->offset));
    return !fields.failed;
}
