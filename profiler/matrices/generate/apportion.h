/* Whole counts with a given sum, given bounds and a given coefficient of variation. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_APPORTION_H
#define SPMV_PROFILER_MATRICES_GENERATE_APPORTION_H

#include "kernels/base/error.h"

#include <stdint.h>

struct quota {
    int32_t count, least, most;
    float normal;
    double weight;
};

/* Quotas in consecutive groups, each of which has its own sum. */
struct quotas {
    struct quota *of;
    int64_t count, groups;
    const int32_t *group_start; /* NULL for one group */
    const int64_t *sums;        /* each within what the bounds of its group allow */
};

/* In proportion to the weights, as far as the bounds allow. */
void apportion_by_weight(struct quota *quotas, int64_t count, int64_t sum);

/* With log-normal weights, whose spread is adjusted until the counts vary as asked, or as nearly as they can.
 * A normal distribution cannot vary by more than a third of its mean and stay positive. */
void apportion(const struct quotas *quotas, double variation, uint64_t seed);

double variation_of(const struct quota *quotas, int64_t count, double *mean);

/* Fails, naming `option`, unless the counts vary about as asked. */
bool check_variation(const struct quota *quotas, int64_t count, double variation, const char *option,
                     struct error *error);

#endif
