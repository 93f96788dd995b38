#include "profiler/matrices/reorder/outside.h"

#include <string.h>

bool graph_build_simple(struct graph *graph, const struct csr *a, int threads, struct arena *arena)
{
    if (!graph_build(graph, a, threads, arena))
        return false;
    int32_t *listed_by = memset(graph->by_degree, 0, a->rows * sizeof *listed_by);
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

struct reduction {
    struct simple_graph simple;
    int32_t *rows; /* of each vertex */
};

/* Numbers the rows that have neighbours, and puts the others at the front of `order`. */
static void set_lone_rows_aside(const struct graph *graph, struct reduction *reduction,
                                int32_t *vertex_of_row, int32_t *order)
{
    int32_t vertices = 0;
    for (int32_t row = 0; row < graph->vertices; row++) {
        if (graph->degree[row] == 0) {
            order[row - vertices] = row;
        } else {
            vertex_of_row[row] = vertices;
            reduction->rows[vertices++] = row;
        }
    }
    reduction->simple.vertices = vertices;
}

static bool reduce(struct reduction *reduction, const struct csr *a, int threads, struct arena *kept,
                   struct arena *scratch, int32_t *order, struct error *error)
{
    struct graph graph;
    if (!graph_build_simple(&graph, a, threads, scratch))
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the matrix's graph");
    if (graph.degree_sum > INT32_MAX)
        return FAIL(error, ERROR_NOT_APPLICABLE, "this ordering takes at most %d entries in A + A^T",
                    INT32_MAX);
    struct simple_graph *simple = &reduction->simple;
    int64_t linked = graph_count_linked(&graph);
    int32_t *vertex_of_row = graph.by_degree;
    reduction->rows = arena_alloc(kept, linked, sizeof *reduction->rows);
    simple->start = arena_alloc(kept, linked + 1, sizeof(int32_t));
    simple->neighbours = arena_alloc(kept, graph.degree_sum, sizeof(int32_t));
    if (!reduction->rows || !simple->start || !simple->neighbours)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the matrix's graph");
    set_lone_rows_aside(&graph, reduction, vertex_of_row, order);
    for (int32_t vertex = 0, count = 0; vertex < simple->vertices; vertex++) {
        int32_t row = reduction->rows[vertex];
        for (uint32_t i = 0; i < graph.degree[row]; i++)
            simple->neighbours[count++] = vertex_of_row[graph_neighbours(&graph, row)[i]];
        simple->start[vertex + 1] = count;
    }
    return true;
}

bool outside_order(const struct outside_library *library, const struct csr *a, int threads, int32_t *order,
                   struct error *error)
{
    if (a->rows == 0)
        return true;
    struct reduction reduction = {0};
    struct arena kept = {0}, scratch = {0};
    bool ok = reduce(&reduction, a, threads, &kept, &scratch, order, error);
    arena_release(&scratch);
    int32_t vertices = reduction.simple.vertices;
    int32_t *linked = order + (a->rows - vertices);
    ok = ok && (vertices == 0 || library->order(&reduction.simple, linked, error));
    for (int32_t i = 0; ok && i < vertices; i++)
        linked[i] = reduction.rows[linked[i]];
    arena_release(&kept);
    return ok;
}
