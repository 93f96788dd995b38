/* Multilevel nested dissection, by Karypis and Kumar. The library's default seed is fixed. */
#include "kernels/base/arena.h"
#include "profiler/machine/confine/apart.h"
#include "profiler/machine/confine/metis_status.h"
#include "profiler/matrices/reorder/outside.h"

/* METIS is built with indices of either 32 or 64 bits. */
static idx_t *copy_indices(const int32_t *indices, int64_t count, struct arena *arena)
{
    idx_t *copy = arena_alloc(arena, count, sizeof *copy);
    for (int64_t i = 0; copy && i < count; i++)
        copy[i] = indices[i];
    return copy;
}

struct dissection {
    const struct simple_graph *graph;
    int32_t *order;
};

static bool dissect(void *context, struct error *error)
{
    const struct dissection *dissection = context;
    const struct simple_graph *graph = dissection->graph;
    struct arena scratch = {0};
    idx_t vertices = graph->vertices;
    idx_t *start = copy_indices(graph->start, (int64_t)vertices + 1, &scratch);
    idx_t *neighbours = copy_indices(graph->neighbours, graph->start[vertices], &scratch);
    idx_t *vertex_at = arena_alloc(&scratch, vertices, sizeof *vertex_at);
    idx_t *place_of = arena_alloc(&scratch, vertices, sizeof *place_of);
    errno = 0;
    int status = start && neighbours && vertex_at && place_of
                     ? METIS_NodeND(&vertices, start, neighbours, NULL, NULL, vertex_at, place_of)
                     : METIS_ERROR_MEMORY;
    bool ok = metis_succeeded(status, error);
    for (int32_t i = 0; ok && i < graph->vertices; i++)
        dissection->order[i] = (int32_t)vertex_at[i];
    arena_release(&scratch);
    return ok;
}

static bool order_by_metis(const struct simple_graph *graph, int32_t *order, struct error *error)
{
    return call_apart(&(struct apart_call){"METIS", dissect, &(struct dissection){graph, order}, order,
                                           graph->vertices * sizeof *order},
                      error);
}

const struct outside_library metis_library = {"METIS", order_by_metis};
