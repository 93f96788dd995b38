/* The file through which spmv-zoltan gets a hypergraph and returns its partition. Both sides map it; it is
 * the program's standard input. */
#ifndef SPMV_PROFILER_CLUSTER_PARTITION_HYPERGRAPH_H
#define SPMV_PROFILER_CLUSTER_PARTITION_HYPERGRAPH_H

#include <stddef.h>
#include <stdint.h>

enum { HYPERGRAPH_LAYOUT = 0x68670002 }; /* changes with what follows */
enum { HYPERGRAPH_EXIT_NO_MEMORY = 3 };

struct hypergraph {
    int32_t layout;
    int32_t vertices, pins;
    int32_t parts, seed;
    int32_t counts_nets; /* minimise the nets that are cut, and not their connectivity */
    int32_t quick;
    double tolerance;
    int64_t memory_bytes; /* that the program may take */
    int32_t arrays[];
};

struct hypergraph_arrays {
    int32_t *part_of, *weights, *first_pin; /* of each vertex */
    int32_t *nets;                          /* of each pin */
};

static inline size_t hypergraph_bytes(int64_t vertices, int64_t pins)
{
    return sizeof(struct hypergraph) + sizeof(int32_t) * (size_t)(3 * vertices + pins);
}

static inline struct hypergraph_arrays hypergraph_arrays(struct hypergraph *hypergraph)
{
    int32_t *first = hypergraph->arrays;
    int64_t vertices = hypergraph->vertices;
    return (struct hypergraph_arrays){first, first + vertices, first + 2 * vertices, first + 3 * vertices};
}

#endif
