/* Which of a matrix's features a predicted speedup rests on. */
#ifndef SPMV_PROFILER_CORE_COST_INFLUENCE_H
#define SPMV_PROFILER_CORE_COST_INFLUENCE_H

#include "profiler/core/cost/forecast.h"

/* By row of the feature table, of which there are fewer than doubles in the traits. */
struct influence {
    double log_speedup[sizeof(struct traits) / sizeof(double)];
};

/* How much of the cost model's speedup would go if each feature were as it is assumed for an unknown matrix.
 */
void influence_estimate(struct influence *influence, const struct request *request,
                        const struct machine *machine, const struct forecast *forecast,
                        const struct forecast *baseline);

/* The rows of the greatest, either way; -1 where there are too few that matter. */
void influence_rank(struct influence *influence, int features[WEIGHTY_FEATURES]);

#endif
