#include "profiler/machine/twin/topology/graph.h"

#include <stdlib.h>
#include <string.h>

const char *const component_type_names[COMPONENT_TYPE_COUNT + 1] = {
    "machine", "package", "die",  "group", "numa_node", "l1",  "l2",
    "l3",      "l4",      "core", "cpu",   "bridge",    "gpu", "network"};

static bool out_of_memory(struct error *error)
{
    return FAIL(error, ERROR_NO_MEMORY, "out of memory for a machine's topology");
}

void graph_free(struct component_graph *graph)
{
    free(graph->components);
    *graph = (struct component_graph){0};
}

bool graph_copy(struct component_graph *copy, const struct component_graph *graph, struct error *error)
{
    *copy = (struct component_graph){0};
    if (graph->count == 0)
        return true;
    struct component *components = malloc(graph->count * sizeof *components);
    if (!components)
        return out_of_memory(error);
    *copy = *graph;
    copy->capacity = graph->count;
    copy->components = memcpy(components, graph->components, graph->count * sizeof *components);
    return true;
}

static bool make_room(struct component_graph *graph, struct error *error)
{
    if (graph->count == COMPONENTS_MAX)
        return FAIL(error, ERROR_INVALID, "a topology can have at most %d components", COMPONENTS_MAX);
    if (graph->count < graph->capacity)
        return true;
    int capacity = 2 * graph->count + 16;
    struct component *components = realloc(graph->components, capacity * sizeof *components);
    if (!components)
        return out_of_memory(error);
    graph->components = components;
    graph->capacity = capacity;
    return true;
}

/* The root comes first, and any other goes into the last component or one that holds it. */
static bool keeps_order(const struct component_graph *graph, int parent)
{
    int open = graph->count - 1;
    while (open > parent && open > 0)
        open = graph->components[open].parent;
    return open == parent;
}

int graph_add(struct component_graph *graph, struct component component, struct error *error)
{
    if (!keeps_order(graph, component.parent) ||
        (component.type == COMPONENT_MACHINE) != (graph->count == 0)) {
        error_set(
            error, ERROR_INVALID,
            "component %d is out of order: the machine comes first, and each is followed by what it holds",
            graph->count);
        return -1;
    }
    component.depth = graph->count ? graph->components[component.parent].depth + 1 : 0;
    if (component.depth >= GRAPH_DEPTH_MAX) {
        error_set(error, ERROR_INVALID, "a topology can be at most %d components deep", GRAPH_DEPTH_MAX);
        return -1;
    }
    if (!make_room(graph, error))
        return -1;
    if (component.index < 0)
        component.index = graph->counts[component.type];
    graph->counts[component.type]++;
    graph->components[graph->count] = component;
    return graph->count++;
}

bool component_type_parse(const char *name, enum component_type *type, struct error *error)
{
    char known[160] = "";
    for (int i = 0; i < COMPONENT_TYPE_COUNT; i++) {
        if (strcasecmp(name, component_type_names[i]) == 0) {
            *type = i;
            return true;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", component_type_names[i]);
    }
    return FAIL(error, ERROR_INVALID, "'%.40s' is not a type of component, which are %s", name, known);
}

bool graph_find(const struct component_graph *graph, const char *label, int *place, struct error *error)
{
    const char *colon = strchr(label, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (digits == 0 || colon[1 + digits])
        return FAIL(error, ERROR_INVALID, "name a component as TYPE:INDEX, such as cpu:0, not '%.40s'",
                    label);
    char name[48];
    snprintf(name, sizeof name, "%.*s", (int)(colon - label), label);
    enum component_type type;
    if (!component_type_parse(name, &type, error))
        return false;
    long index = strtol(colon + 1, NULL, 10);
    for (*place = 0; *place < graph->count; ++*place)
        if (graph->components[*place].type == type && graph->components[*place].index == index)
            return true;
    return FAIL(error, ERROR_INVALID, "the machine has no %.40s; it has %d of that type", label,
                graph->counts[type]);
}

static int by_index(const void *first, const void *second, void *graph)
{
    const struct component *components = ((const struct component_graph *)graph)->components;
    return components[*(const int *)first].index - components[*(const int *)second].index;
}

int *graph_select(const struct component_graph *graph, enum component_type type, struct error *error)
{
    int *places = calloc(graph->counts[type] + 1, sizeof *places), count = 0;
    if (!places) {
        out_of_memory(error);
        return NULL;
    }
    for (int place = 0; place < graph->count; place++)
        if (graph->components[place].type == type)
            places[count++] = place;
    qsort_r(places, count, sizeof *places, by_index, (void *)graph);
    return places;
}

int graph_end(const struct component_graph *graph, int place)
{
    int end = place + 1;
    while (end < graph->count && graph->components[end].depth > graph->components[place].depth)
        end++;
    return end;
}

char *graph_cpus(const struct component_graph *graph, int place)
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    for (; set && place >= 0 && hwloc_bitmap_iszero(set); place = graph->components[place].parent)
        for (int inner = place, end = graph_end(graph, place); inner < end; inner++)
            if (graph->components[inner].type == COMPONENT_CPU)
                hwloc_bitmap_set(set, graph->components[inner].index);
    char *list = NULL;
    if (set)
        hwloc_bitmap_list_asprintf(&list, set);
    hwloc_bitmap_free(set);
    return list;
}

/* A holder comes before all that it holds, so the later of two can never be the meeting point. */
int graph_meeting(const struct component_graph *graph, int first, int second)
{
    while (first != second) {
        int *later = first > second ? &first : &second;
        *later = graph->components[*later].parent;
    }
    return first;
}

int graph_hops(const struct component_graph *graph, int from, int to)
{
    const struct component *components = graph->components;
    return components[from].depth + components[to].depth -
           2 * components[graph_meeting(graph, from, to)].depth;
}

int graph_path(const struct component_graph *graph, int from, int to, int path[GRAPH_PATH_MAX])
{
    int hops = graph_hops(graph, from, to), meeting = graph_meeting(graph, from, to), step = 0;
    for (; from != meeting; from = graph->components[from].parent)
        path[step++] = from;
    for (int back = hops; back >= step; back--, to = graph->components[to].parent)
        path[back] = to;
    return hops + 1;
}
