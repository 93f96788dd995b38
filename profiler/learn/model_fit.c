#include "profiler/json/fields.h"
#include "profiler/json/machine.h"
#include "profiler/learn/correction/correction.h"
#include "profiler/learn/evaluation/validation.h"

#include <math.h>
#include <omp.h>

enum { FEWEST_SAMPLES = 4 };

/* One core's time for each sample of one round, at full effort. */
static const double correction_seconds = 0.006, classifier_seconds = 0.001;
static const double least_effort = 0.25;

/* K folds and the final round together fit K times the dataset. Folds are given up first, as they only make
 * the validation less pessimistic, whereas effort changes the model. */
static struct school plan_school(const struct dataset *dataset, const struct fitting *fitting)
{
    double cores = fmin(omp_get_max_threads(), FOLDS_MAX);
    double round_seconds = dataset->count * (correction_seconds + classifier_seconds) / cores;
    double rounds = fitting->seconds / round_seconds;
    int folds = (int)fmin(FOLDS_MAX, fmax(2, rounds));
    return (struct school){
        dataset, fitting, folds, fmin(1, fmax(least_effort, rounds / folds)), {.small_pages = true}};
}

/* A model that starts from a prior knows the prior's matrices too. */
static json_t *fingerprints_to_json(const struct school *school)
{
    json_t *set = school_prior(school) ? json_copy(json_object_get(school->fitting->prior, "fingerprints"))
                                       : json_object();
    for (int i = 0; i < school->dataset->count; i++)
        set = with_member(set, model_key(&school->dataset->samples[i]).text, json_true());
    return set;
}

static json_t *summary_to_json(const struct validation *validation, const struct ruling *ruling)
{
    const struct round *final = validation_final(validation);
    const json_t *correction = final->fitted[SELECTOR_CORRECTION];
    json_t *scores = evaluation_to_json(&validation->evaluation, validation->served);
    scores = with_member(scores, "folds", json_integer(validation->folds.count));
    scores = with_member(scores, "left_out", round_left_out(final));
    json_t *summary =
        json_pack("{s:s, s:i, s:i, s:b, s:s}", "served", selector_table[validation->served]->name, "samples",
                  final->primer.dataset.count, "families", validation->folds.families, "improves",
                  ruling->improves, "verdict", ruling->sentence);
    summary = with_member(summary, "validation", scores);
    return with_member(summary, "weights", correction ? correction_weights(correction) : json_array());
}

static json_t *model_to_json(const struct school *school, const struct validation *validation,
                             const struct ruling *ruling)
{
    const struct dataset *dataset = school->dataset;
    json_t *stored = json_pack("{s:i, s:i}", "format", MODEL_FORMAT, "feature_version", FEATURE_VERSION);
    stored = with_member(stored, "machine", machine_to_json(&dataset->samples[dataset->count - 1].machine));
    stored = with_member(stored, "summary", summary_to_json(validation, ruling));
    stored = with_member(stored, "fingerprints", fingerprints_to_json(school));
    return with_member(stored, "selectors", json_incref(validation_final(validation)->selectors));
}

json_t *model_fit(const struct dataset *dataset, const struct fitting *fitting, struct error *error)
{
    if (dataset->count < FEWEST_SAMPLES) {
        error_set(error, ERROR_INVALID, "a model needs at least %d samples, and has %d; train for longer",
                  FEWEST_SAMPLES, dataset->count);
        return NULL;
    }
    if (fitting->prior && !model_check(fitting->prior, error))
        return NULL;
    json_object_seed(0); /* before threads make objects */
    struct school school = plan_school(dataset, fitting);
    struct validation validation;
    struct ruling ruling;
    json_t *stored = NULL;
    if (validation_run(&validation, &school, error) && validation_judge(&validation, &school, &ruling, error))
        stored = selector_result(model_to_json(&school, &validation, &ruling), error);
    if (stored)
        school_report(&school, 1);
    validation_free(&validation);
    arena_release(&school.arena);
    return stored;
}
