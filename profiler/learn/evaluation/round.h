/* A round fits the selectors to the samples that it does not hold out. */
#ifndef SPMV_PROFILER_LEARN_EVALUATION_ROUND_H
#define SPMV_PROFILER_LEARN_EVALUATION_ROUND_H

#include "profiler/learn/evaluation/evaluation.h"
#include "profiler/learn/model.h"

struct round {
    bool *held_out;      /* for each sample */
    const json_t *prior; /* a stored correction, or NULL */
    struct training_set training;
    json_t *fitted[LEARNER_COUNT];
    struct error failures[LEARNER_COUNT];
    json_t *selectors; /* a selector_set's stored form; the caller's to release */
};

/* What all the rounds of one fitting share. */
struct fit_run {
    const struct dataset *dataset;
    const struct fitting *fitting;
    int folds; /* at most */
    double effort;
    struct arena arena;
};

static inline void fit_run_report(const struct fit_run *run, double share_done)
{
    if (run->fitting->progress)
        run->fitting->progress(run->fitting->context, share_done);
}

/* Fits the learners whose bits are `wanted`, in parallel. Progress goes from `from` to `to`. */
bool rounds_fit(struct fit_run *run, struct round *rounds, int count, unsigned wanted, double from, double to,
                struct error *error);

/* [{"name", "reason"}]: the learners that did not apply. */
json_t *round_left_out(const struct round *round);

#endif
