/* Lists of numbers of ranks, as people write them. */
#ifndef SPMV_PROFILER_CLUSTER_EXCHANGE_COUNTS_H
#define SPMV_PROFILER_CLUSTER_EXCHANGE_COUNTS_H

#include "kernels/base/error.h"

enum { RANK_COUNTS_MAX = 64 };

struct rank_counts {
    int count;
    int ranks[RANK_COUNTS_MAX]; /* rising */
};

/* As in "1,6,48" or "2,4,...,1024". The dots continue the numbers before them, by a constant difference or a
 * constant ratio, up to the number after. Where both would do, as after "2,4", the ratio is taken if it
 * reaches that number exactly. An error continues a sentence that names the list. */
bool rank_counts_parse(const char *text, struct rank_counts *counts, struct error *error);

#endif
