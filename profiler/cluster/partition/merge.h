/* A partition into fewer parts, for far less than it costs to find one. */
#ifndef SPMV_PROFILER_CLUSTER_PARTITION_MERGE_H
#define SPMV_PROFILER_CLUSTER_PARTITION_MERGE_H

#include "profiler/cluster/partition/partition.h"

/* Joins runs of equally many parts, so `parts` must divide their number. METIS numbers its parts by recursive
 * bisection, so such runs lie together. Free `merged` even after a failure. */
bool partition_merge(struct partition *merged, const struct partition *fine, int parts, const struct csr *a,
                     struct error *error);

#endif
