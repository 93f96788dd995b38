#include "profiler/machine/twin/topology/graph.h"

#include "profiler/json/fields.h"

#include <stdlib.h>

/* A matrix of this order is already megabytes of text. */
enum { DISTANCES_ORDER_MAX = 1024, INDEX_MAX = 65535 };

static json_t *component_to_json(const struct component_graph *graph, int place)
{
    const struct component *component = &graph->components[place];
    char *cpus = graph_cpus(graph, place);
    json_t *json = json_pack("{s:i, s:o, s:s, s:i, s:s}", "id", place, "parent",
                             place ? json_integer(component->parent) : json_null(), "type",
                             component_type_names[component->type], "index", component->index, "cpus", cpus);
    free(cpus);
    if (component->size_bytes > 0)
        json = with_member(json, "size_bytes", json_integer(component->size_bytes));
    if (component->kind > 0)
        json = with_member(json, "kind", json_integer(component->kind));
    return *component->name ? with_member(json, "name", text_to_json(component->name)) : json;
}

json_t *graph_to_json(const struct component_graph *graph, enum component_type type)
{
    json_t *list = json_array();
    for (int place = 0; place < graph->count; place++)
        if (type == COMPONENT_TYPE_COUNT || type == graph->components[place].type)
            list = with_element(list, component_to_json(graph, place));
    return list;
}

static bool add_from_json(struct component_graph *graph, const json_t *json, struct error *error)
{
    struct component component = {.parent = -1};
    struct fields fields = fields_open(json, "a component", error);
    int type = 0;
    fields_choice(&fields, "type", component_type_names, COMPONENT_TYPE_COUNT, &type);
    component.type = type;
    fields_int(&fields, "index", 0, INDEX_MAX, &component.index);
    fields.optional = true;
    fields_int(&fields, "parent", 0, COMPONENTS_MAX, &component.parent);
    fields_int(&fields, "kind", 0, INDEX_MAX, &component.kind);
    fields_int64(&fields, "size_bytes", 0, INT64_MAX, &component.size_bytes);
    fields_text(&fields, "name", component.name, sizeof component.name);
    return !fields.failed && graph_add(graph, component, error) >= 0;
}

bool graph_from_json(const json_t *json, struct component_graph *graph, struct error *error)
{
    *graph = (struct component_graph){0};
    if (!json_is_array(json))
        return FAIL(error, ERROR_INVALID, "\"topology\" must be an array of components");
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!add_from_json(graph, json_array_get(json, i), error))
            return false;
    return true;
}

json_t *graph_path_to_json(const struct component_graph *graph, int from, int to)
{
    int path[GRAPH_PATH_MAX], count = graph_path(graph, from, to, path);
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        list = with_element(list, component_to_json(graph, path[i]));
    return json_pack("{s:i, s:o}", "hops", count - 1, "components", list);
}

/* Equal distances share one number, which keeps a million of them small. */
static json_t *hops_to_json(const struct component_graph *graph, const int *places, int count)
{
    json_t *numbers = json_array(), *rows = json_array();
    for (int hops = 0; hops < GRAPH_PATH_MAX; hops++)
        numbers = with_element(numbers, json_integer(hops));
    for (int from = 0; from < count; from++) {
        json_t *row = json_array();
        for (int to = 0; to < count; to++)
            row = with_element(
                row, json_incref(json_array_get(numbers, graph_hops(graph, places[from], places[to]))));
        rows = with_element(rows, row);
    }
    json_decref(numbers);
    return rows;
}

json_t *graph_distances_to_json(const struct component_graph *graph, enum component_type type,
                                struct error *error)
{
    int count = graph->counts[type];
    if (count > DISTANCES_ORDER_MAX) {
        error_set(error, ERROR_INVALID,
                  "%d components are more than the %d of a distance matrix; take a coarser type", count,
                  DISTANCES_ORDER_MAX);
        return NULL;
    }
    int *places = graph_select(graph, type, error);
    if (!places)
        return NULL;
    json_t *indices = json_array();
    for (int i = 0; i < count; i++)
        indices = with_element(indices, json_integer(graph->components[places[i]].index));
    json_t *json = json_pack("{s:s, s:o, s:o}", "type", component_type_names[type], "indices", indices,
                             "hops", hops_to_json(graph, places, count));
    free(places);
    if (!json)
        error_set(error, ERROR_NO_MEMORY, "out of memory for a distance matrix");
    return json;
}
