/* The steps of scaling_predict. */
#ifndef SPMV_PROFILER_CLUSTER_EXCHANGE_STEPS_H
#define SPMV_PROFILER_CLUSTER_EXCHANGE_STEPS_H

#include "profiler/cluster/exchange/scaling.h"

/* Fills in a point, whose `by_rank` has room, up to its seconds. */
bool scaling_forecast(struct scaling_point *point, const struct csr *a, const struct partition *partition,
                      const struct placement *placement, const struct scaling_request *request,
                      struct error *error);

void scaling_list_assumptions(struct scaling *scaling, const struct twin *twin);

#endif
