/* The steps of partition_create. */
#ifndef SPMV_PROFILER_CLUSTER_PARTITION_STEPS_H
#define SPMV_PROFILER_CLUSTER_PARTITION_STEPS_H

#include "profiler/cluster/partition/partition.h"
#include "profiler/matrices/reorder/outside.h"

struct partitioner {
    const char *name;
    /* Says why not. NULL if it always is. */
    bool (*is_installed)(struct error *error);
    /* For a matrix with entries, and at least two parts. It may leave parts empty. */
    bool (*split)(const struct csr *a, const struct partition_request *request, int32_t *part_of_row,
                  struct arena *scratch, struct error *error);
};

extern const struct partitioner metis_partitioner, zoltan_partitioner;

/* Deals out `count` items in order. The first count % parts parts get one more than the others. */
void partition_evenly(int32_t *part_of, int64_t count, int parts);

/* Fills in the messages and the rest of the parts, given part_of_row and the parts' rows. */
bool partition_count_exchange(struct partition *partition, const struct csr *a, struct arena *scratch,
                              struct error *error);

static inline bool partition_lacks_memory(struct error *error)
{
    return FAIL(error, ERROR_NO_MEMORY, "out of memory for the partition");
}

/* What is left of a graph for a multilevel partitioner, which takes quadratic time where it cannot coarsen:
 * among many components, and around a vertex that is linked to much of the graph. Such a hub keeps a sample
 * of its edges. Components that then weigh less than the tolerance allows are pieces, with which the parts
 * are topped up afterwards. */
struct skeleton {
    int32_t vertices;
    int64_t degree_sum;
    int32_t *vertex_of_row; /* rising with the row; for a row in piece p it is ~p */
    int parts;              /* those that it needs of the request's; at most its vertices */
    double tolerance;       /* among those */
    struct piece *pieces;
    int32_t piece_count;
};

/* Thins out the edges of `graph`, which is from graph_build_simple. No edge then leaves the skeleton. */
bool skeleton_find(struct skeleton *skeleton, struct graph *graph, const struct csr *a,
                   const struct partition_request *request, struct arena *arena, struct error *error);

/* Given the parts of the skeleton's rows, fills in those of the others. */
bool skeleton_top_up(const struct skeleton *skeleton, const struct csr *a, int parts, int32_t *part_of_row,
                     struct arena *scratch, struct error *error);

#endif
