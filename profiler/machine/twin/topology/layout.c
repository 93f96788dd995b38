/* The graph of a machine that is known only by its numbers. */
#include "profiler/machine/twin/topology/graph.h"

#include "kernels/base/numbers.h"

enum { TIERS_MAX = MEMORY_LEVELS_MAX + 4 };

struct tier {
    enum component_type type;
    int cpus; /* in one instance */
    int64_t size_bytes;
    int numa_nodes;  /* that each instance holds */
    int place, room; /* the instance being filled, and the CPUs that it can still take */
};

/* From the machine inwards. Returns how many. */
static int plan_tiers(const struct machine *machine, int packages, int numa_nodes, int cores,
                      struct tier tiers[TIERS_MAX])
{
    int core_cpus = (int)divide_up(machine->cpus, cores), count = 0;
    int package_cpus = core_cpus * (int)divide_up(cores, packages);
    int numa_cpus = core_cpus * (int)divide_up(cores, numa_nodes);
    tiers[count++] = (struct tier){.type = COMPONENT_MACHINE,
                                   .cpus = machine->cpus,
                                   .numa_nodes = numa_nodes < packages ? numa_nodes : 0};
    tiers[count++] =
        (struct tier){.type = COMPONENT_PACKAGE, .cpus = package_cpus, .numa_nodes = numa_nodes == packages};
    bool needs_group = numa_nodes > packages;
    for (int level = machine->level_count - 2; level >= -1; level--) {
        struct tier tier = {.type = COMPONENT_CORE, .cpus = core_cpus};
        if (level >= 0)
            tier = (struct tier){.type = COMPONENT_L1 + level,
                                 .cpus = machine->levels[level].sharing_cpus,
                                 .size_bytes = machine->levels[level].size_bytes};
        if (needs_group && tier.cpus <= numa_cpus) {
            tiers[count++] = (struct tier){.type = COMPONENT_GROUP, .cpus = numa_cpus, .numa_nodes = 1};
            needs_group = false;
        }
        tiers[count++] = tier;
    }
    tiers[count++] = (struct tier){.type = COMPONENT_CPU, .cpus = 1};
    return count;
}

static bool open_instance(struct component_graph *graph, struct tier *tier, int parent, int64_t node_bytes,
                          struct error *error)
{
    struct component instance = {
        .type = tier->type, .parent = parent, .index = -1, .size_bytes = tier->size_bytes};
    tier->room = tier->cpus;
    tier->place = graph_add(graph, instance, error);
    struct component node = {
        .type = COMPONENT_NUMA_NODE, .parent = tier->place, .index = -1, .size_bytes = node_bytes};
    bool added = tier->place >= 0;
    for (int i = 0; added && i < tier->numa_nodes; i++)
        added = graph_add(graph, node, error) >= 0;
    return added;
}

bool graph_lay_out(struct component_graph *graph, const struct machine *machine, int packages, int numa_nodes,
                   int cores, struct error *error)
{
    *graph = (struct component_graph){0};
    struct tier tiers[TIERS_MAX];
    int count = plan_tiers(machine, packages, numa_nodes, cores, tiers);
    int64_t node_bytes = machine->levels[machine->level_count - 1].size_bytes / numa_nodes;
    for (int cpu = 0; cpu < machine->cpus; cpu++) {
        bool fresh = false;
        for (int i = 0; i < count; i++) {
            fresh = fresh || tiers[i].room == 0;
            if (fresh && !open_instance(graph, &tiers[i], i ? tiers[i - 1].place : -1, node_bytes, error))
                return false;
            tiers[i].room--;
        }
    }
    return true;
}
