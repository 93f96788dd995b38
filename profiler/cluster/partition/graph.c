#include "profiler/cluster/partition/steps.h"

#include <string.h>

bool partition_graph(struct graph *graph, const struct csr *a, struct arena *arena, struct error *error)
{
    if (!graph_build(graph, a, 1, arena))
        return partition_lacks_memory(error);
    int32_t *listed_by = memset(graph->by_degree, 0, a->rows * sizeof *listed_by);
    graph->by_degree = NULL;
    graph->degree_sum = 0;
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        int32_t *neighbours = graph->neighbours + graph->start[vertex];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < graph->degree[vertex]; i++)
            if (listed_by[neighbours[i]] != vertex + 1) {
                listed_by[neighbours[i]] = vertex + 1;
                neighbours[kept++] = neighbours[i];
            }
        graph->degree[vertex] = kept;
        graph->degree_sum += kept;
    }
    return true;
}
