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

#endif
