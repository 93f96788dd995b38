/* Samples as the selectors learn from them. */
#ifndef SPMV_PROFILER_LEARN_TRAINING_SET_H
#define SPMV_PROFILER_LEARN_TRAINING_SET_H

#include "profiler/learn/papers/kind.h"
#include "profiler/learn/sample.h"

struct training_set {
    struct dataset dataset; /* shallow copies */
    struct kinds kinds;
    /* For each sample and kind, the time of its representative over the baseline's; NaN if it has none. */
    float (*ratios)[KINDS_MAX];
    int *best_kinds;
    double effort;       /* from 0 to 1: the share of the full number of trees and epochs */
    const json_t *prior; /* a stored correction, or NULL */
};

/* Takes the samples but for those that are `held_out`, which may be NULL. */
bool training_set_prepare(struct training_set *training, const struct dataset *dataset, const bool *held_out,
                          struct arena *arena);

#endif
