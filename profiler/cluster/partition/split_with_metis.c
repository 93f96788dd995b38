/* Multilevel k-way partitioning, by Karypis and Kumar, of the graph of A + A^T. */
#include "profiler/cluster/partition/steps.h"
#include "profiler/machine/confine/apart.h"
#include "profiler/machine/confine/metis_status.h"

#include <math.h>

struct metis_problem {
    const struct partition_request *request;
    struct skeleton skeleton;
    idx_t *start, *neighbours, *weights, *part_of;
};

static bool translate(struct metis_problem *problem, const struct graph *graph, const struct csr *a,
                      struct arena *arena, struct error *error)
{
    const struct skeleton *skeleton = &problem->skeleton;
    /* METIS doubles sums of weights in its own index type. */
    const int64_t most = sizeof(idx_t) < sizeof(int64_t) ? INT32_MAX / 2 : INT64_MAX;
    if (a->nnz > most || graph->degree_sum > most)
        return FAIL(error, ERROR_NOT_APPLICABLE,
                    "this METIS has 32-bit indices, and takes at most %d entries in A + A^T", INT32_MAX / 2);
    problem->start = arena_alloc(arena, (int64_t)skeleton->vertices + 1, sizeof(idx_t));
    problem->neighbours = arena_alloc(arena, skeleton->degree_sum + 1, sizeof(idx_t));
    problem->weights = arena_alloc(arena, skeleton->vertices, sizeof(idx_t));
    problem->part_of = arena_alloc(arena, skeleton->vertices, sizeof(idx_t));
    if (!problem->start || !problem->neighbours || !problem->weights || !problem->part_of)
        return partition_lacks_memory(error);
    idx_t count = 0;
    for (int32_t row = 0; row < graph->vertices; row++) {
        int32_t vertex = skeleton->vertex_of_row[row];
        if (vertex < 0)
            continue;
        for (uint32_t i = 0; i < graph->degree[row]; i++)
            problem->neighbours[count++] = skeleton->vertex_of_row[graph_neighbours(graph, row)[i]];
        problem->start[vertex + 1] = count;
        problem->weights[vertex] = (idx_t)csr_length(a, row);
    }
    return true;
}

static bool call_metis(void *context, struct error *error)
{
    const struct metis_problem *problem = context;
    const struct partition_request *request = problem->request;
    idx_t vertices = problem->skeleton.vertices, parts = problem->skeleton.parts;
    idx_t options[METIS_NOPTIONS], constraints = 1, reached = 0;
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_OBJTYPE] =
        request->objective == PARTITION_CUT ? METIS_OBJTYPE_CUT : METIS_OBJTYPE_VOL;
    options[METIS_OPTION_UFACTOR] = (idx_t)lround(1000 * problem->skeleton.tolerance);
    options[METIS_OPTION_SEED] = request->seed + 1; /* rand() takes 0 for 1 */
    if (request->quick)
        options[METIS_OPTION_NITER] = 2;
    errno = 0;
    return metis_succeeded(METIS_PartGraphKway(&vertices, &constraints, problem->start, problem->neighbours,
                                               problem->weights, NULL, NULL, &parts, NULL, NULL, options,
                                               &reached, problem->part_of),
                           error);
}

static bool split(const struct csr *a, const struct partition_request *request, int32_t *part_of_row,
                  struct arena *scratch, struct error *error)
{
    struct arena brief = {0};
    struct graph graph;
    struct metis_problem problem = {.request = request};
    struct skeleton *skeleton = &problem.skeleton;
    bool ok = (graph_build_simple(&graph, a, 1, &brief) || partition_lacks_memory(error)) &&
              skeleton_find(skeleton, &graph, a, request, scratch, error) &&
              translate(&problem, &graph, a, scratch, error);
    arena_release(&brief);
    struct apart_call call = {"METIS", call_metis, &problem, problem.part_of,
                              skeleton->vertices * sizeof(idx_t)};
    if (!ok || (skeleton->parts > 1 && !call_apart(&call, error)))
        return false;
    for (int64_t row = 0; row < a->rows; row++)
        if (skeleton->vertex_of_row[row] >= 0)
            part_of_row[row] = (int32_t)problem.part_of[skeleton->vertex_of_row[row]];
    return skeleton_top_up(skeleton, a, request->parts, part_of_row, scratch, error);
}

const struct partitioner metis_partitioner = {"metis", NULL, split};
