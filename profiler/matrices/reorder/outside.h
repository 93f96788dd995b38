/* Orderings that come from other people's libraries, which a build may lack. */
#ifndef SPMV_PROFILER_MATRICES_REORDER_OUTSIDE_H
#define SPMV_PROFILER_MATRICES_REORDER_OUTSIDE_H

#include "kernels/order/graph.h"

/* graph_build, with each neighbour listed once, as such libraries need. `degree_sum` follows; `by_degree` is
 * left as spare room. */
bool graph_build_simple(struct graph *graph, const struct csr *a, int threads, struct arena *arena);

/* The pattern of A + A^T without its diagonal. Each edge is listed once from either end, and there is no
 * vertex without one. */
struct simple_graph {
    int32_t vertices; /* at least 2 */
    int32_t *start;   /* vertices + 1 offsets */
    int32_t *neighbours;
};

struct outside_library {
    const char *name;
    /* Fills order[0 .. vertices) with the vertex that each place gets. NULL in a build without the library.
     */
    bool (*order)(const struct simple_graph *graph, int32_t *order, struct error *error);
};

extern const struct outside_library amd_library, metis_library;

/* For a square matrix. Rows that are linked to no other come first, and the library orders the rest. */
bool outside_order(const struct outside_library *library, const struct csr *a, int threads, int32_t *order,
                   struct error *error);

#endif
