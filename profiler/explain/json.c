/* The answer that daemon/api/explain/openapi.json describes. */
#include "kernels/base/numbers.h"
#include "profiler/explain/explanation.h"
#include "profiler/json/fields.h"
#include "profiler/json/request.h"

#include <math.h>

/* To the nearest whole one, and as an integer, which keeps all its digits. */
static json_t *whole_quantity_json(struct quantity count)
{
    json_t *json = quantity_to_json(count);
    return quantity_is_known(count) ? with_member(json, "value", count_to_json(round(count.value))) : json;
}

static json_t *verdict_json(const struct explanation *explanation)
{
    const struct verdict *verdict = &explanation->verdict;
    return json_pack("{s:s, s:s, s:s, s:f, s:s, s:i, s:o}", "text", verdict->text, "basis",
                     basis_names[explanation->basis], "limit", verdict->limit, "bandwidth_share",
                     explanation->bounds.csr / explanation->bounds.bandwidth, "kernel", verdict->choice->name,
                     "threads", verdict->choice->threads, "speedup",
                     quantity_to_json(verdict->choice->speedup));
}

static json_t *bounds_json(const struct explanation *explanation)
{
    json_t *rates = json_array();
    for (const struct bound *bound = bound_table; bound < bound_table + BOUND_COUNT; bound++) {
        struct quantity rate = quantity_of(bound_get(&explanation->bounds, bound), explanation->basis);
        rates = with_element(rates, json_pack("{s:s, s:s, s:s, s:o}", "name", bound->name, "symbol",
                                              bound->symbol, "meaning", bound->meaning, "flops_per_second",
                                              quantity_to_json(rate)));
    }
    const struct bounds_evidence *evidence = &explanation->evidence;
    return json_pack("{s:I, s:o, s:o}", "traffic_bytes", (json_int_t)evidence->csr_bytes, "bytes_per_second",
                     quantity_to_json(quantity_of(evidence->bytes_per_second, explanation->basis)), "rates",
                     rates);
}

static json_t *classes_json(const struct explanation *explanation)
{
    json_t *json = json_array();
    for (int i = 0; i < explanation->class_count; i++) {
        const struct class_description *each = explanation->classes[i];
        json = with_element(json, json_pack("{s:s, s:s, s:s}", "name", each->name, "limit", each->limit,
                                            "optimisation", each->optimisation));
    }
    return json;
}

static json_t *threads_json(const struct explanation *explanation)
{
    const struct bounds_evidence *evidence = &explanation->evidence;
    json_t *parts = json_array();
    for (const struct thread_part *part = evidence->parts; part < evidence->parts + evidence->threads; part++)
        parts = with_element(parts, json_pack("{s:I, s:I, s:f}", "rows", (json_int_t)part->rows, "nnz",
                                              (json_int_t)part->entries, "seconds", part->seconds));
    return json_pack("{s:s, s:o}", "basis", basis_names[explanation->basis], "parts", parts);
}

static json_t *identity_json(const struct compared_kernel *compared)
{
    json_t *roles = json_array();
    for (int role = 0; role < ROLE_COUNT; role++)
        if (compared->roles >> role & 1)
            roles = with_element(roles, json_string(role_names[role]));
    return json_pack("{s:s, s:i, s:o}", "kernel", compared->name, "threads", compared->threads, "roles",
                     roles);
}

static json_t *compared_json(const struct compared_kernel *compared)
{
    const struct {
        const char *name;
        struct quantity quantity;
    } members[] = {
        {"seconds", compared->seconds},
        {"speedup", compared->speedup},
        {"flops_per_second", compared->flops_per_second},
        {"flops_per_byte", compared->flops_per_byte},
        {"peak_flops_per_second", compared->peak_flops_per_second},
        {"memory_efficiency", compared->memory_efficiency},
    };
    json_t *json = identity_json(compared);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json = with_member(
            json, members[i].name,
            quantity_to_json(quantity_is_known(compared->seconds) ? members[i].quantity : compared->seconds));
    return with_member(json, "traffic_bytes",
                       whole_quantity_json(quantity_is_known(compared->seconds) ? compared->traffic_bytes
                                                                                : compared->seconds));
}

static json_t *kernels_json(const struct explanation *explanation)
{
    json_t *json = json_array();
    for (int i = 0; i < explanation->kernel_count; i++)
        json = with_element(json, compared_json(&explanation->kernels[i]));
    return json;
}

static json_t *roof_json(const struct roof *roof)
{
    json_t *line = json_array();
    for (const struct corner *corner = roof->corners; corner < roof->corners + roof->count; corner++)
        line = with_element(line, json_pack("[f, f]", corner->x, corner->y));
    return json_pack("{s:s, s:s, s:s, s:o}", "name", roof->name, "kind",
                     roof->of_memory ? "memory" : "compute", "basis", basis_names[roof->basis], "line", line);
}

static json_t *point_json(const struct compared_kernel *compared, const struct placing *placing)
{
    json_t *json = with_member(identity_json(compared), "x", quantity_to_json(placing->x));
    json = with_member(json, "y", quantity_to_json(placing->y));
    json = with_member(json, "roof_above", placing->above ? json_string(placing->above->name) : json_null());
    return with_member(json, "roof_below", placing->below ? json_string(placing->below->name) : json_null());
}

static json_t *rooflines_json(const struct explanation *explanation)
{
    static const struct {
        const char *name, *x_label, *y_label;
    } kinds[ROOFLINE_COUNT] = {
        [ROOFLINE_CACHE_AWARE] = {"cache_aware", "flop per byte loaded or stored", "flop/s"},
        [ROOFLINE_MANSARD] = {"mansard", "Non-memory instructions per memory instruction",
                              "Instructions per cycle"},
    };
    json_t *json = json_object();
    for (int kind = 0; kind < ROOFLINE_COUNT; kind++) {
        json_t *roofs = json_array(), *points = json_array();
        for (int i = 0; i < explanation->rooflines[kind].count; i++)
            roofs = with_element(roofs, roof_json(&explanation->rooflines[kind].roofs[i]));
        for (int i = 0; i < explanation->kernel_count; i++) {
            const struct compared_kernel *compared = &explanation->kernels[i];
            if (quantity_is_known(compared->seconds))
                points = with_element(points, point_json(compared, &compared->placings[kind]));
        }
        json = with_member(json, kinds[kind].name,
                           json_pack("{s:s, s:s, s:o, s:o}", "x_label", kinds[kind].x_label, "y_label",
                                     kinds[kind].y_label, "roofs", roofs, "points", points));
    }
    return json;
}

static json_t *formula_json(const struct explanation *explanation)
{
    return json_pack("{s:o, s:o}", "flops_per_byte", quantity_to_json(explanation->formula_flops_per_byte),
                     "peak_flops_per_second", quantity_to_json(explanation->formula_flops_per_second));
}

static json_t *energy_json(const struct explanation *explanation)
{
    const struct energy *energy = &explanation->energy;
    return json_pack("{s:o, s:o, s:o}", "watts", quantity_to_json(energy->watts), "joules",
                     quantity_to_json(energy->joules), "flops_per_joule",
                     quantity_to_json(energy->flops_per_joule));
}

static json_t *counters_json(const struct explanation *explanation)
{
    const struct quantity *totals = explanation->explained->counts;
    json_t *events = json_array();
    enum basis basis = BASIS_ABSENT;
    for (int event = 0; event < COUNTED_COUNT; event++) {
        json_t *threads = json_array();
        for (int thread = 0; thread < explanation->counted_threads && quantity_is_known(totals[event]);
             thread++)
            threads =
                with_element(threads, count_to_json(round(explanation->thread_counts[thread][event].value)));
        if (quantity_is_known(totals[event]) && basis != BASIS_ESTIMATED)
            basis = totals[event].basis;
        events = with_element(events, json_pack("{s:s, s:o, s:o}", "name", counted_names[event], "total",
                                                whole_quantity_json(totals[event]), "threads", threads));
    }
    return json_pack("{s:s, s:s*, s:o}", "basis", basis_names[basis], "reason",
                     basis == BASIS_ABSENT ? totals[0].reason : NULL, "events", events);
}

static json_t *trace_json(const struct explanation *explanation)
{
    if (explanation->traced)
        return trace_to_json(&explanation->trace);
    return json_pack("{s:s, s:o}", "basis", basis_names[BASIS_ABSENT], "reason",
                     text_to_json(explanation->trace_error.message));
}

json_t *explanation_to_json(const struct explanation *explanation)
{
    const struct speed_inquiry *inquiry = &explanation->inquiry;
    json_t *json =
        json_pack("{s:o, s:b, s:b, s:I, s:s, s:I}", "machine", text_to_json(twin_title(inquiry->twin).text),
                  "measured", explanation->basis == BASIS_MEASURED, "busy", explanation->busy, "calls",
                  (json_int_t)inquiry->request->calls, "kernel", explanation->explained->name, "operations",
                  (json_int_t)explanation->evidence.operations);
    json = with_outline(json, &inquiry->request->traits);
    json = with_member(json, "verdict", verdict_json(explanation));
    json = with_member(json, "bounds", bounds_json(explanation));
    json = with_member(json, "classes", classes_json(explanation));
    json = with_member(json, "threads", threads_json(explanation));
    json = with_member(json, "kernels", kernels_json(explanation));
    json = with_member(json, "rooflines", rooflines_json(explanation));
    json = with_member(json, "gao_bakos", formula_json(explanation));
    json = with_member(json, "energy", energy_json(explanation));
    json = with_member(json, "counters", counters_json(explanation));
    json = with_member(json, "trace", trace_json(explanation));
    return with_member(json, "assumptions", remarks_to_json(&inquiry->twin->assumptions));
}
