#include "profiler/cluster/exchange/placement.h"

#include "kernels/base/numbers.h"

#include <stdlib.h>
#include <string.h>

const char *const rank_order_names[RANK_ORDERS + 1] = {"core", "socket"};

/* Some systems tell of no cores, only of CPUs. */
static enum component_type core_type(const struct component_graph *graph)
{
    return graph->counts[COMPONENT_CORE] > 0 ? COMPONENT_CORE : COMPONENT_CPU;
}

bool seating_fits(const struct seating *seating, const struct twin *twin, struct error *error)
{
    int cores = twin->graph.counts[core_type(&twin->graph)];
    int64_t needed = max64(1, seating->threads) * max64(1, seating->per_node);
    return needed <= cores ||
           FAIL(error, ERROR_INVALID, "each thread of a rank needs a core, and a node has %d, not %d", cores,
                (int)needed);
}

static int socket_of(const struct component_graph *graph, int place)
{
    while (place >= 0 && graph->components[place].type != COMPONENT_PACKAGE)
        place = graph->components[place].parent;
    return place >= 0 ? graph->components[place].index : 0;
}

/* Room for one rank: a run of cores. */
struct slot {
    int first; /* among the cores, in the graph's order */
    int turn;  /* in which its socket's slots are dealt out */
};

static int compare_slots(const void *left, const void *right)
{
    const struct slot *first = left, *second = right;
    return first->turn != second->turn ? first->turn - second->turn : first->first - second->first;
}

static bool deal_cores(struct placement *placement)
{
    const struct component_graph *graph = &placement->twin->graph;
    struct seating *seating = &placement->seating;
    int core_count = graph->counts[core_type(graph)], threads = seating->threads,
        slot_count = core_count / threads;
    int *cores = arena_alloc(&placement->arena, core_count, sizeof *cores);
    struct slot *slots = arena_alloc(&placement->arena, slot_count, sizeof *slots);
    placement->cores = arena_alloc(&placement->arena, core_count, sizeof *placement->cores);
    if (!cores || !slots || !placement->cores)
        return false;
    for (int place = 0, count = 0; place < graph->count; place++)
        if (graph->components[place].type == core_type(graph))
            cores[count++] = place;
    for (int i = 1; i < slot_count; i++) {
        slots[i].first = i * threads;
        if (seating->order == ORDER_BY_SOCKET &&
            socket_of(graph, cores[slots[i].first]) == socket_of(graph, cores[slots[i - 1].first]))
            slots[i].turn = slots[i - 1].turn + 1;
    }
    qsort(slots, slot_count, sizeof *slots, compare_slots);
    for (int i = 0; i < slot_count * threads; i++)
        placement->cores[i] = cores[slots[i / threads].first + i % threads];
    if (seating->per_node == 0)
        seating->per_node = slot_count;
    return true;
}

bool placement_create(struct placement *placement, const struct twin *twin, const struct seating *seating,
                      int ranks, struct error *error)
{
    *placement = (struct placement){.twin = twin, .seating = *seating, .ranks = ranks};
    placement->seating.threads = (int)max64(1, seating->threads);
    if (ranks < 1 || ranks > RANKS_MAX)
        return FAIL(error, ERROR_INVALID, "the number of ranks must be from 1 to %d", RANKS_MAX);
    if (!seating_fits(seating, twin, error))
        return false;
    placement->seats = arena_alloc(&placement->arena, ranks, sizeof *placement->seats);
    if (!placement->seats || !deal_cores(placement))
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the ranks' places");
    placement->nodes = (int)divide_up(ranks, placement->seating.per_node);
    for (int rank = 0; rank < ranks; rank++)
        placement->seats[rank] = (struct seat){rank / placement->seating.per_node,
                                               socket_of(&twin->graph, *placement_cores(placement, rank))};
    return true;
}

void placement_free(struct placement *placement)
{
    arena_release(&placement->arena);
}

int placement_hops(const struct placement *placement, int from, int to)
{
    const struct component_graph *graph = &placement->twin->graph;
    int first = *placement_cores(placement, from), second = *placement_cores(placement, to);
    return placement->seats[from].node == placement->seats[to].node
               ? graph_hops(graph, first, second)
               : graph->components[first].depth + 2 + graph->components[second].depth;
}

json_t *seating_to_json(const struct seating *seating)
{
    return json_pack("{s:s, s:i, s:i}", "placement", rank_order_names[seating->order], "threads",
                     seating->threads, "ranks_per_node", seating->per_node);
}

json_t *placement_to_json(const struct placement *placement, struct error *error)
{
    if (placement->ranks > DISTANCE_RANKS_MAX) {
        error_set(error, ERROR_INVALID, "the distance matrix is for at most %d ranks", DISTANCE_RANKS_MAX);
        return NULL;
    }
    json_t *places = json_array(), *hops = json_array();
    for (int from = 0; from < placement->ranks; from++) {
        struct seat seat = placement->seats[from];
        int core = placement->twin->graph.components[*placement_cores(placement, from)].index;
        places = with_element(
            places, json_pack("{s:i, s:i, s:i}", "node", seat.node, "socket", seat.socket, "core", core));
        json_t *row = json_array();
        for (int to = 0; to < placement->ranks; to++)
            row = with_element(row, json_integer(placement_hops(placement, from, to)));
        hops = with_element(hops, row);
    }
    json_t *json = with_member(seating_to_json(&placement->seating), "nodes", json_integer(placement->nodes));
    json = with_member(with_member(json, "places", places), "hops", hops);
    if (!json)
        error_set(error, ERROR_NO_MEMORY, "out of memory for the distance matrix");
    return json;
}
