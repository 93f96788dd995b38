/* Breadth-first search of the graph of A + A^T, with the same result for any team. */
#ifndef SPMV_KERNELS_ORDER_SEARCH_H
#define SPMV_KERNELS_ORDER_SEARCH_H

#include "kernels/base/arena.h"
#include "kernels/base/csr.h"
#include "kernels/order/sort.h"

/* The neighbours of a vertex are its row of each side: of A, and of A^T unless that has the same pattern. */
struct adjacency {
    struct csr sides[2];
    int side_count;
};

/* The diagonal counts. */
static inline int64_t adjacency_degree(const struct adjacency *graph, int32_t vertex)
{
    return csr_length(&graph->sides[0], vertex) +
           (graph->side_count > 1 ? csr_length(&graph->sides[1], vertex) : 0);
}

/* A key that sorts by degree and then by number, and whose low half is the vertex. */
static inline uint64_t adjacency_rank(const struct adjacency *graph, int32_t vertex)
{
    return (uint64_t)count_as_key(adjacency_degree(graph, vertex)) << 32 | (uint32_t)vertex;
}

/* Every part notes every vertex, so more would gain little. */
enum { SEARCH_PARTS_MAX = 8 };

struct search {
    const struct adjacency *graph;
    bool sorted; /* the vertices that one vertex finds join the queue by rising degree, then number */
    int threads;
    int part_count;
    double saved_seconds; /* by working in parts */
    int32_t *queue;       /* every vertex seen so far */
    int32_t tail;
    int32_t batch_first, batch_end; /* of the queue: what the parts are expanding */
    struct search_part {
        _Alignas(CACHE_LINE_BYTES) uint64_t *seen; /* a bit for each vertex */
        int32_t noted;                             /* `seen` has the queue up to here */
        int32_t *found;
        int32_t found_count;
        uint64_t *siblings; /* keys for sorting what one vertex found */
        double seconds;     /* that its share of the batch took */
    } parts[SEARCH_PARTS_MAX];
};

/* Vertices above `degree_max` must be excluded before the first sweep. False: no memory. */
bool search_create(struct search *search, const struct adjacency *graph, int64_t degree_max, bool sorted,
                   int threads, struct arena *arena);

static inline bool search_bit(const uint64_t *seen, uint32_t vertex)
{
    return seen[vertex / 64] >> vertex % 64 & 1;
}

static inline bool search_has_seen(const struct search *search, int32_t vertex)
{
    return search_bit(search->parts[0].seen, vertex);
}

/* Appends an unseen vertex to the queue, and no sweep goes through it. */
void search_exclude(struct search *search, int32_t vertex);

/* Appends an unseen root, and then the unseen vertices that it reaches, level by level. Returns where the
 * last level begins in the queue. */
int32_t search_sweep(struct search *search, int32_t root);

#endif
