/* A topology for people, which stays short for a machine of hundreds of threads. */
#include "client/command/machine/print.h"

#include "client/command/cli/table.h"
#include "client/command/transport/remote.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MATRIX_ORDER_MAX = 32 };

static struct phrase spell_label(const struct component *component)
{
    return phrase("%s:%d", component_type_names[component->type], component->index);
}

/* Devices are told apart, since it matters where each one is. */
static struct phrase spell_component(const struct component *component)
{
    struct phrase text = phrase("%s", component_type_names[component->type]);
    if (component->type == COMPONENT_GPU || component->type == COMPONENT_NETWORK)
        text = phrase("%s %s", spell_label(component).text, component->name);
    else if (component->size_bytes > 0)
        text = phrase("%s %s", text.text, spell_bytes(component->size_bytes).text);
    else if (component->kind > 0)
        text = phrase("%s of kind %d", text.text, component->kind);
    return spell_text(text.text);
}

/* How many times the subtree at `place` stands there in a row. */
static int count_alike(const struct component_graph *graph, int place)
{
    const struct component *components = graph->components;
    int length = graph_end(graph, place) - place, count = 1;
    for (int other = place + length; other < graph->count && graph_end(graph, other) - other == length;
         other += length) {
        for (int i = 0; i < length; i++)
            if (components[place + i].depth != components[other + i].depth ||
                strcmp(spell_component(&components[place + i]).text,
                       spell_component(&components[other + i]).text) != 0)
                return count;
        count++;
    }
    return count;
}

void print_topology(const struct component_graph *graph)
{
    /* For each depth: where the subtree being shown ends, where its copies end, and its children's margin. */
    struct {
        int end, resume, margin;
    } open[GRAPH_DEPTH_MAX] = {0};
    for (int place = 0; place < graph->count;) {
        const struct component *component = &graph->components[place];
        int depth = component->depth, end = graph_end(graph, place), count = count_alike(graph, place);
        int resume = place + count * (end - place), margin = depth ? open[depth - 1].margin : 0;
        bool only_child = depth > 0 && component->parent == place - 1 && resume == open[depth - 1].end;
        if (only_child)
            fputs(" > ", stdout);
        else
            printf("%s%*s", place ? "\n" : "", margin, "");
        printf("%s%s", count > 1 ? phrase("%d x ", count).text : "", spell_component(component).text);
        open[depth].end = end;
        open[depth].resume = resume;
        open[depth].margin = only_child ? margin : margin + 2;
        for (place++; depth >= 0 && place == open[depth].end; depth--)
            place = open[depth].resume;
    }
    putchar('\n');
}

static void fill_component(const void *components, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *component = json_array_get(components, row);
    int64_t size_bytes = member_integer(component, "size_bytes"), kind = member_integer(component, "kind");
    cells[0] = phrase("%s:%" PRId64, member_text(component, "type").text, member_integer(component, "index"));
    cells[1] = size_bytes ? spell_bytes(size_bytes)
               : kind     ? phrase("kind %" PRId64, kind)
                          : member_text(component, "name");
    cells[2] = member_text(component, "cpus");
    if (strlen(cells[2].text) == sizeof cells[2].text - 1)
        cells[2] = phrase("%.200s...", cells[2].text);
}

void print_components(const json_t *components)
{
    static const struct table_column columns[] = {
        {"Component", false}, {"", false}, {"CPUs", false}, {NULL, false}};
    table_print(columns, (int)json_array_size(components), fill_component, components);
}

/* The pairs whose paths are as long and meet in the same type of component. */
struct kinship {
    int hops;
    enum component_type meeting;
    int64_t pairs;
    const struct component *first, *second; /* an example */
};

static void fill_kinship(const void *kinships, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct kinship *kinship = (const struct kinship *)kinships + row;
    cells[0] = spell_count(kinship->hops);
    cells[1] = phrase("%s", component_type_names[kinship->meeting]);
    cells[2] = spell_count(kinship->pairs);
    cells[3] = phrase("%s and %s", spell_label(kinship->first).text, spell_label(kinship->second).text);
}

static void print_kinships(const struct component_graph *graph, const int *places, int count)
{
    static const struct table_column columns[] = {
        {"Hops", true}, {"Within one", false}, {"Pairs", true}, {"For example", false}, {NULL, false}};
    struct kinship kinships[GRAPH_PATH_MAX * COMPONENT_TYPE_COUNT] = {0};
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++) {
            int hops = graph_hops(graph, places[i], places[j]);
            enum component_type meeting = graph->components[graph_meeting(graph, places[i], places[j])].type;
            struct kinship *kinship = &kinships[hops * COMPONENT_TYPE_COUNT + (int)meeting];
            if (kinship->pairs++ == 0)
                *kinship = (struct kinship){hops, meeting, 1, &graph->components[places[i]],
                                            &graph->components[places[j]]};
        }
    int rows = 0;
    for (int i = 0; i < GRAPH_PATH_MAX * COMPONENT_TYPE_COUNT; i++)
        if (kinships[i].pairs > 0)
            kinships[rows++] = kinships[i];
    table_print(columns, rows, fill_kinship, kinships);
}

static void print_matrix(const struct component_graph *graph, const int *places, int count)
{
    printf("\n%4s", "");
    for (int j = 0; j < count; j++)
        printf(" %2d", graph->components[places[j]].index);
    for (int i = 0; i < count; i++) {
        printf("\n%4d", graph->components[places[i]].index);
        for (int j = 0; j < count; j++)
            printf(" %2d", graph_hops(graph, places[i], places[j]));
    }
    putchar('\n');
}

bool print_distances(const struct component_graph *graph, enum component_type type, struct error *error)
{
    int count = graph->counts[type], *places = graph_select(graph, type, error);
    if (!places)
        return false;
    if (count < 2) {
        printf("There are no distances, since the machine has %s %s.\n", count ? "only one" : "no",
               component_type_names[type]);
    } else {
        print_kinships(graph, places, count);
        if (count <= MATRIX_ORDER_MAX)
            print_matrix(graph, places, count);
        else
            printf("\n--json gives the whole %d x %d matrix.\n", count, count);
    }
    free(places);
    return true;
}

static void fill_place(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct placement *placement = context;
    cells[0] = spell_count(row);
    cells[1] = spell_count(placement->seats[row].node);
    cells[2] = spell_count(placement->seats[row].socket);
    cells[3] = spell_count(placement->twin->graph.components[*placement_cores(placement, row)].index);
    for (int to = 0; placement->ranks <= MATRIX_ORDER_MAX && to < placement->ranks; to++)
        cells[4] = phrase("%s%s%2d", cells[4].text, to ? " " : "", placement_hops(placement, row, to));
}

void print_placement(const struct placement *placement)
{
    bool fits = placement->ranks <= MATRIX_ORDER_MAX;
    const struct table_column columns[] = {{"Rank", true},
                                           {"Node", true},
                                           {"Socket", true},
                                           {"Core", true},
                                           {fits ? "Hops to each rank" : NULL, false},
                                           {NULL, false}};
    table_print(columns, placement->ranks, fill_place, placement);
    if (!fits)
        printf("\n--json gives the hops between them, for up to %d ranks.\n", DISTANCE_RANKS_MAX);
}
