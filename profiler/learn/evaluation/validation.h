/* Cross-validation, which also fits the selectors to everything and calibrates their intervals. */
#ifndef SPMV_PROFILER_LEARN_EVALUATION_VALIDATION_H
#define SPMV_PROFILER_LEARN_EVALUATION_VALIDATION_H

#include "profiler/learn/evaluation/evaluation.h"
#include "profiler/learn/model.h"
#include "profiler/learn/stored.h"

/* A round fits the selectors to the samples that it does not hold out. */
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

enum { FOLDS_MAX = 4 };

struct folds {
    int count;    /* fewer than were asked for only if there are fewer families */
    int families; /* those that share a matrix count as one */
    int *of_samples;
};

/* The folds are about equal in size, and no family or fingerprint is in two. Fails only for lack of memory.
 */
bool folds_split(struct folds *folds, const struct dataset *dataset, int wanted, struct arena *arena);

struct validation {
    struct folds folds;
    struct round rounds[FOLDS_MAX + 1]; /* one for each fold, then one on everything */
    struct evaluation evaluation;
    enum selector_id served;
};

/* Free it in either case. */
bool validation_run(struct validation *validation, struct fit_run *run, struct error *error);

static inline const struct round *validation_final(const struct validation *validation)
{
    return &validation->rounds[validation->folds.count];
}

void validation_free(struct validation *validation);

struct model_verdict {
    bool improves;
    char sentence[1024];
};

/* Compares the served selector with the incumbent, or without one with the cost model. */
bool validation_judge(const struct validation *validation, struct fit_run *run, struct model_verdict *verdict,
                      struct error *error);

/* The stored correction of the fitting's prior, or NULL. */
const json_t *fit_run_prior(const struct fit_run *run);

#endif
