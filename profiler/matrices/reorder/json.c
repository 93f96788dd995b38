#include "profiler/json/fields.h"
#include "profiler/json/request.h"
#include "profiler/matrices/reorder/reorder.h"

static json_t *figures_to_json(const struct order_features *figures)
{
    return json_pack("{s:I, s:I, s:f, s:f}", "bandwidth", (json_int_t)figures->bandwidth, "profile",
                     (json_int_t)figures->profile, "group_reuse_rate", figures->group_reuse_rate,
                     "cache_reuse_rate", figures->cache_reuse_rate);
}

static json_t *order_to_json(const struct reordering *reordering)
{
    json_t *json = json_array();
    for (int64_t row = 0; json && row < reordering->rows; row++)
        json = with_element(json, json_integer(reordering->order[row]));
    return json;
}

json_t *reorder_to_json(const struct reordering *reordering, const struct csr *a,
                        const struct reorder_effect *effect, bool with_permutation)
{
    json_t *json = json_pack("{s:s, s:b, s:f}", "method", reorder_method_names[reordering->method],
                             "moves_columns", reordering->new_col != NULL, "seconds", reordering->seconds);
    json = with_member(with_csr_outline(json, a), "before", figures_to_json(&effect->before));
    json = with_member(json, "after", figures_to_json(&effect->after));
    return with_permutation ? with_member(json, "permutation", order_to_json(reordering)) : json;
}
