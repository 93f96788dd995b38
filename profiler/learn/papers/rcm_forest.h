/* SparCity's question, put to a random forest: will reverse Cuthill-McKee make this matrix faster? */
#ifndef SPMV_PROFILER_LEARN_PAPERS_RCM_FOREST_H
#define SPMV_PROFILER_LEARN_PAPERS_RCM_FOREST_H

#include "profiler/learn/papers/cart_ensemble.h"

enum rcm_outcome { RCM_UNTRIED = -1, RCM_LOSES, RCM_PAYS };

/* Whether the fastest kernel with RCM, permuting x and y included, beat the fastest with no ordering. */
enum rcm_outcome rcm_outcome(const struct sample *sample);

/* The share of rcm_learner's trees that say it will; NaN if `forest` is NULL or the request lacks its
 * features. */
double rcm_forest_vote(const struct cart_ensemble *forest, const struct request *request,
                       const struct machine *machine);

#endif
