/* The undirected graph of a square matrix: the pattern of A + A^T without its diagonal. Each entry is an
 * edge, so a neighbour may be listed several times, and that multiplicity is the weight of the link. A
 * symmetric pattern is taken as it is, which halves every weight and the work. */
#ifndef SPMV_KERNELS_ORDER_GRAPH_H
#define SPMV_KERNELS_ORDER_GRAPH_H

#include "kernels/base/arena.h"
#include "kernels/base/csr.h"

struct graph {
    int32_t vertices;
    int64_t degree_sum;
    int64_t *start; /* vertex v lists neighbours[start[v]] onwards, and has room up to start[v + 1] */
    uint32_t *degree;
    int32_t *neighbours;
    int32_t *by_degree; /* the vertices by rising degree, ties by rising number */
};

/* False: no memory. */
bool graph_build(struct graph *graph, const struct csr *a, int threads, struct arena *arena);

/* Whether the pattern is symmetric, by a checksum. An error would only make an ordering worse: the methods
 * give a permutation for any adjacency lists. */
bool graph_looks_symmetric(const struct csr *a, int team);

/* The pattern of the transpose. False: no memory. */
bool graph_transpose(const struct csr *a, int team, struct arena *arena, struct csr *transpose);

/* The vertices that have a neighbour. */
static inline int64_t graph_count_linked(const struct graph *graph)
{
    int64_t linked = 0;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++)
        linked += graph->degree[vertex] > 0;
    return linked;
}

static inline const int32_t *graph_neighbours(const struct graph *graph, int32_t vertex)
{
    return graph->neighbours + graph->start[vertex];
}

#endif
