/* Splits a dataset for cross-validation. */
#ifndef SPMV_PROFILER_LEARN_EVALUATION_FOLDS_H
#define SPMV_PROFILER_LEARN_EVALUATION_FOLDS_H

#include "kernels/base/arena.h"
#include "profiler/learn/sample.h"

enum { FOLDS_MAX = 4 };

struct folds {
    int count;    /* fewer than were asked for only if there are fewer families */
    int families; /* those that share a matrix count as one */
    int *of_samples;
};

/* The folds are about equal in size, and no family or fingerprint is in two. Fails only for lack of memory.
 */
bool folds_split(struct folds *folds, const struct dataset *dataset, int wanted, struct arena *arena);

#endif
