/* A machine's topology as a graph: each component is joined to the one that holds it. Unlike hwloc's, it can
 * be stored, and it exists for machines that are only described. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_TOPOLOGY_GRAPH_H
#define SPMV_PROFILER_MACHINE_TWIN_TOPOLOGY_GRAPH_H

#include "profiler/machine/probe/topology.h"

#include <jansson.h>

enum component_type {
    COMPONENT_MACHINE,
    COMPONENT_PACKAGE,
    COMPONENT_DIE,
    COMPONENT_GROUP,
    COMPONENT_NUMA_NODE,
    COMPONENT_L1, /* data caches: level i of a struct machine is COMPONENT_L1 + i */
    COMPONENT_L2,
    COMPONENT_L3,
    COMPONENT_L4,
    COMPONENT_CORE,
    COMPONENT_CPU, /* a hardware thread */
    COMPONENT_BRIDGE,
    COMPONENT_GPU,
    COMPONENT_NETWORK,
    COMPONENT_TYPE_COUNT,
};

extern const char *const component_type_names[COMPONENT_TYPE_COUNT + 1];

enum {
    GRAPH_CPUS_MAX = 4096,
    COMPONENTS_MAX = 8 * GRAPH_CPUS_MAX,
    GRAPH_DEPTH_MAX = 32,
    GRAPH_PATH_MAX = 2 * GRAPH_DEPTH_MAX,
    COMPONENT_NAME_BYTES = 96,
};

struct component {
    enum component_type type;
    int parent; /* -1 for the machine */
    int depth;
    int index; /* among those of its type; for a CPU or a NUMA node, the operating system's number */
    int kind;  /* of a core, where they differ: from 1, and higher is faster. Otherwise 0 */
    int64_t size_bytes;
    char name[COMPONENT_NAME_BYTES];
};

/* Zeroed, it is empty. Each component is followed at once by all that it holds. */
struct component_graph {
    int count, capacity;
    struct component *components;
    int counts[COMPONENT_TYPE_COUNT];
};

void graph_free(struct component_graph *graph);
bool graph_copy(struct component_graph *copy, const struct component_graph *graph, struct error *error);

/* Sets its depth, and its index if that is negative. Returns its place, or -1. */
int graph_add(struct component_graph *graph, struct component component, struct error *error);

bool graph_of_topology(struct component_graph *graph, const struct topology *topology, struct error *error);

/* The regular machine with these caches, in which each package, NUMA node and core has an equal share of the
 * CPUs. */
bool graph_lay_out(struct component_graph *graph, const struct machine *machine, int packages, int numa_nodes,
                   int cores, struct error *error);

bool component_type_parse(const char *name, enum component_type *type, struct error *error);

/* The place of the component with a label such as "cpu:3" or "gpu:0". */
bool graph_find(const struct component_graph *graph, const char *label, int *place, struct error *error);

/* The place after all that a component holds. */
int graph_end(const struct component_graph *graph, int place);

/* Lists, as in "0-3,8", the CPUs within a component, or for memory and devices the nearest. The caller frees
 * the text; NULL for lack of memory. */
char *graph_cpus(const struct component_graph *graph, int place);

/* The components on the shortest path, both ends included. Returns how many. */
int graph_path(const struct component_graph *graph, int from, int to, int path[GRAPH_PATH_MAX]);

/* The innermost component that is or holds both. */
int graph_meeting(const struct component_graph *graph, int first, int second);

int graph_hops(const struct component_graph *graph, int from, int to);

/* The components of a type, or all for COMPONENT_TYPE_COUNT: [{"id", "parent", "type", "index", ...}] */
json_t *graph_to_json(const struct component_graph *graph, enum component_type type);
bool graph_from_json(const json_t *json, struct component_graph *graph, struct error *error);

/* The places of the components of a type, in the order of their indices, for the caller to free. */
int *graph_select(const struct component_graph *graph, enum component_type type, struct error *error);

/* {"hops", "components"} */
json_t *graph_path_to_json(const struct component_graph *graph, int from, int to);

/* The hops between all components of a type, in the order of their indices: {"type", "indices", "hops"} */
json_t *graph_distances_to_json(const struct component_graph *graph, enum component_type type,
                                struct error *error);

#endif
