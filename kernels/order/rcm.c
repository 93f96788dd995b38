/* Reverse Cuthill-McKee. Each component is numbered breadth first, the neighbours of a vertex by rising
 * degree. The root is the far end of a scouting sweep: one step of George and Liu's search for a
 * pseudo-peripheral vertex. Each further step would cost as much as the numbering, and seldom narrows the
 * band enough to show in a product.
 *
 * A dense row would put most vertices within two steps of each other and leave no levels to follow, so such
 * hubs are kept out of the sweeps and numbered last. */
#include "kernels/base/team.h"
#include "kernels/order/graph.h"
#include "kernels/order/methods.h"
#include "kernels/order/search.h"
#include "kernels/order/sort.h"

enum { HUB_DEGREE_MIN = 32, HUB_TIMES_MEAN_DEGREE = 10 };

struct rcm {
    struct search scouting, numbering;
};

/* By falling degree, since the order will be reversed. */
static bool exclude_hubs(struct rcm *rcm, int32_t vertices, int64_t degree_max, struct arena *scratch)
{
    const struct adjacency *graph = rcm->scouting.graph;
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        if (adjacency_degree(graph, vertex) > degree_max)
            search_exclude(&rcm->scouting, vertex);
    int32_t hubs = rcm->scouting.tail;
    uint64_t *ranks = arena_alloc(scratch, hubs, sizeof *ranks);
    if (!ranks)
        return false;
    for (int32_t i = 0; i < hubs; i++)
        ranks[i] = adjacency_rank(graph, rcm->scouting.queue[i]);
    sort_words(ranks, hubs);
    for (int32_t i = hubs - 1; i >= 0; i--)
        search_exclude(&rcm->numbering, (int32_t)(uint32_t)ranks[i]);
    return true;
}

/* The vertex of least degree in the last level of a sweep from the seed. */
static int32_t far_end(struct search *scouting, int32_t seed)
{
    uint64_t least = UINT64_MAX;
    for (int32_t i = search_sweep(scouting, seed); i < scouting->tail; i++) {
        uint64_t rank = adjacency_rank(scouting->graph, scouting->queue[i]);
        least = rank < least ? rank : least;
    }
    return (int32_t)(uint32_t)least;
}

/* The two searches cover the same components in turn, and a seed that is its own far end is a component by
 * itself. Should the pattern only look symmetric, neither holds, and still every vertex is numbered once. */
static void number_components(struct rcm *rcm, int32_t vertices)
{
    for (int32_t seed = 0; rcm->numbering.tail < vertices; seed++) {
        if (!search_has_seen(&rcm->scouting, seed)) {
            int32_t root = far_end(&rcm->scouting, seed);
            if (root != seed && !search_has_seen(&rcm->numbering, root))
                search_sweep(&rcm->numbering, root);
        }
        if (!search_has_seen(&rcm->numbering, seed))
            search_exclude(&rcm->numbering, seed);
    }
}

bool order_rcm(const struct csr *a, int threads, struct arena *scratch, int32_t *order)
{
    int32_t vertices = (int32_t)a->rows;
    int team = team_size_for(threads, a->nnz + a->rows);
    struct adjacency graph = {.sides = {*a}, .side_count = graph_looks_symmetric(a, team) ? 1 : 2};
    if (graph.side_count > 1 && !graph_transpose(a, team, scratch, &graph.sides[1]))
        return false;
    int64_t degree_max = HUB_DEGREE_MIN + a->nnz * graph.side_count * HUB_TIMES_MEAN_DEGREE / vertices;
    struct rcm rcm;
    if (!search_create(&rcm.scouting, &graph, degree_max, false, team, scratch) ||
        !search_create(&rcm.numbering, &graph, degree_max, true, team, scratch) ||
        !exclude_hubs(&rcm, vertices, degree_max, scratch))
        return false;

    number_components(&rcm, vertices);
    for (int32_t i = 0; i < vertices; i++)
        order[i] = rcm.numbering.queue[vertices - 1 - i];
    return true;
}
