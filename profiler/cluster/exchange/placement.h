/* Ranks on a cluster of like nodes: where each runs, how far it is from the others, and what it has of its
 * node's caches and memory. */
#ifndef SPMV_PROFILER_CLUSTER_EXCHANGE_PLACEMENT_H
#define SPMV_PROFILER_CLUSTER_EXCHANGE_PLACEMENT_H

#include "kernels/base/arena.h"
#include "profiler/cluster/exchange/model.h"
#include "profiler/machine/twin/twin.h"

enum { RANKS_MAX = 1 << 16, DISTANCE_RANKS_MAX = 1024 };

/* Within a node. Either way, one node is filled before the next. */
enum rank_order { ORDER_BY_CORE, ORDER_BY_SOCKET, RANK_ORDERS };

extern const char *const rank_order_names[RANK_ORDERS + 1]; /* "core", "socket", NULL */

/* Zeroed, there is one rank on each core, in their order. */
struct seating {
    int order;    /* enum rank_order */
    int threads;  /* of each rank, which has as many cores */
    int per_node; /* the most ranks on a node */
};

struct placement {
    const struct twin *twin;
    struct seating seating; /* with its defaults filled in */
    int ranks, nodes;
    struct seat *seats; /* of each rank */
    int *cores;         /* places in the graph: `threads` for each rank of a node */
    struct arena arena;
};

/* Whether a node has room for that, as placement_create finds. */
bool seating_fits(const struct seating *seating, const struct twin *twin, struct error *error);

/* Borrows the twin. Free the placement even after a failure. */
bool placement_create(struct placement *placement, const struct twin *twin, const struct seating *seating,
                      int ranks, struct error *error);
void placement_free(struct placement *placement);

/* A rank's cores, as places in the graph. */
static inline const int *placement_cores(const struct placement *placement, int rank)
{
    return placement->cores + (ptrdiff_t)(rank % placement->seating.per_node) * placement->seating.threads;
}

/* Between the ranks' first cores. Nodes are taken to hang from one switch. */
int placement_hops(const struct placement *placement, int from, int to);

/* {"placement", "threads", "ranks_per_node"} */
json_t *seating_to_json(const struct seating *seating);

/* Those, and {"nodes", "places", "hops"} */
json_t *placement_to_json(const struct placement *placement, struct error *error);

/* A machine that has only what this rank has: each cache and each NUMA node's bandwidth is divided evenly
 * among the busy cores that share it. */
struct machine placement_share(const struct placement *placement, int rank);

#endif
