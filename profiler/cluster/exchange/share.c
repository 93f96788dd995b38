/* What one rank has of its node. */
#include "profiler/cluster/exchange/placement.h"

#include "kernels/base/numbers.h"

#include <math.h>

/* A NUMA node is a leaf, listed before the cores that it is near. */
static int count_memories(const struct component_graph *graph, int place)
{
    int count = 0;
    for (int next = place + 1; next < graph->count && graph->components[next].parent == place; next++)
        count += graph->components[next].type == COMPONENT_NUMA_NODE;
    return count;
}

/* The component whose cores share an instance of the level with this core; -1 if the graph has none. */
static int domain_of(const struct twin *twin, int level, int place)
{
    const struct component_graph *graph = &twin->graph;
    bool is_memory = level == twin->machine.level_count - 1;
    while (place >= 0 && !(is_memory ? count_memories(graph, place) > 0
                                     : (int)graph->components[place].type == COMPONENT_L1 + level))
        place = graph->components[place].parent;
    return place;
}

static int count_within(const int *cores, int count, int first, int end)
{
    int within = 0;
    for (int i = 0; i < count; i++)
        within += cores[i] >= first && cores[i] < end;
    return within;
}

static void narrow(const struct placement *placement, int rank, int index, struct memory_level *level)
{
    const struct twin *twin = placement->twin;
    const struct component_graph *graph = &twin->graph;
    int threads = placement->seating.threads, per_node = placement->seating.per_node;
    int busy_cores = threads * (int)min64(per_node, placement->ranks - rank / per_node * per_node);
    const int *own = placement_cores(placement, rank);
    double instances = 0, bandwidth_share = 0; /* the rank's, as fractions */
    int reached = 0;
    for (int thread = 0; thread < threads; reached++) {
        int domain = (int)max64(0, domain_of(twin, index, own[thread])), end = graph_end(graph, domain);
        int mine = count_within(own + thread, threads - thread, domain, end), cpus = 0;
        for (int place = domain; place < end; place++)
            cpus += graph->components[place].type == COMPONENT_CPU;
        double share = (double)mine / count_within(placement->cores, busy_cores, domain, end);
        instances += share;
        bandwidth_share += share * cpus / (double)max64(1, graph->counts[COMPONENT_CPU]);
        thread += mine;
    }
    level->size_bytes = max64(1, (int64_t)((double)level->size_bytes * instances / reached));
    level->sharing_cpus = (int)divide_up(threads, max64(1, reached));
    level->total_bytes_per_second *= fmax(bandwidth_share, 1.0 / GRAPH_CPUS_MAX);
}

struct machine placement_share(const struct placement *placement, int rank)
{
    struct machine machine = placement->twin->machine;
    machine.cpus = placement->seating.threads;
    for (int level = 0; level < machine.level_count; level++)
        narrow(placement, rank, level, &machine.levels[level]);
    return machine;
}
