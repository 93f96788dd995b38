/* Whether a new model should replace what is being served. */
#include "kernels/base/numbers.h"
#include "profiler/json/machine.h"
#include "profiler/learn/evaluation/validation.h"

#include <math.h>
#include <stdio.h>

/* With fewer samples than this, which of two models loses less is mostly luck. */
enum { FEWEST_HELD_OUT = 12 };

/* `basis` ends the sentence. */
static void state_verdict(struct model_verdict *verdict, const struct validation *validation,
                          const struct metrics *ours, const char *rival, const struct metrics *theirs,
                          const char *basis)
{
    verdict->improves = metrics_beat(ours, theirs);
    snprintf(
        verdict->sentence, sizeof verdict->sentence,
        "The new model (%s) is %s than %s: it loses %.1f%% on average against %.1f%%, with speedups off by "
        "%.1f%% against %.1f%%, %s.",
        selector_table[validation->served]->name, verdict->improves ? "better" : "no better", rival,
        100 * ours->average_loss, 100 * theirs->average_loss, 100 * fmax(0, ours->candidates_error),
        100 * fmax(0, theirs->candidates_error), basis);
}

static void judge_by_cost_model(const struct validation *validation, struct model_verdict *verdict,
                                const char *basis)
{
    struct metrics ours = evaluation_metrics(&validation->evaluation, validation->served);
    struct metrics theirs = evaluation_metrics(&validation->evaluation, SELECTOR_COST);
    state_verdict(verdict, validation, &ours, "the cost model", &theirs, basis);
}

static double figure(const json_t *row, const char *name)
{
    const json_t *value = json_object_get(row, name);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void judge_by_figures(const struct validation *validation, const json_t *incumbent,
                             struct model_verdict *verdict)
{
    const json_t *rows =
        json_object_get(json_object_get(json_object_get(incumbent, "summary"), "validation"), "selectors");
    struct metrics ours = evaluation_metrics(&validation->evaluation, validation->served);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        struct metrics theirs = {.average_loss = figure(row, "average_loss"),
                                 .candidates_error = figure(row, "candidates_error")};
        if (selector_named(json_string_value(json_object_get(row, "name"))) == model_served(incumbent) &&
            !isnan(theirs.average_loss)) {
            state_verdict(verdict, validation, &ours, "the current one", &theirs,
                          "each in its own cross-validation, as too few samples are new to the current one");
            return;
        }
    }
    judge_by_cost_model(validation, verdict, "in cross-validation, as the current model has no figures");
}

/* Holds out about half of the matrices that are new to the incumbent, and at most about a quarter of all.
 * Matrices go by fingerprint, so none is on both sides. Returns how many samples that is. */
static int hold_out_unseen(const struct fit_run *run, bool *held_out)
{
    const struct dataset *dataset = run->dataset;
    const struct fitting *fitting = run->fitting;
    struct machine its_machine;
    bool has_machine = machine_from_json(json_object_get(fitting->incumbent, "machine"), &its_machine, NULL);
    int64_t unseen = 0;
    for (int i = 0; i < dataset->count; i++) {
        const struct sample *sample = &dataset->samples[i];
        /* Timings on another machine are not these. */
        bool seen =
            has_machine && machines_alike(&its_machine, &sample->machine) &&
            (model_trained_on(fitting->incumbent, sample) || model_trained_on(fitting->prior, sample));
        unseen += held_out[i] = !seen;
    }
    uint64_t odds = max64(2, divide_up(4 * unseen, dataset->count));
    int count = 0;
    for (int i = 0; i < dataset->count; i++)
        count += held_out[i] = held_out[i] && scramble(dataset->samples[i].request.fingerprint) % odds == 0;
    return count;
}

static bool score_held_out(const struct fit_run *run, const bool *held_out, const json_t *selectors,
                           enum selector_id id, struct metrics *metrics, struct error *error)
{
    struct evaluation evaluation;
    struct selector_set fitted = {0};
    bool ok = evaluation_open(&evaluation, run->dataset, error) &&
              selector_set_load(&fitted, selectors, 1U << id, error);
    for (int i = 0; i < run->dataset->count && ok; i++)
        if (held_out[i])
            evaluation_score(&evaluation, i, &fitted, NULL);
    if (ok)
        *metrics = evaluation_metrics(&evaluation, id);
    selector_set_free(&fitted);
    evaluation_close(&evaluation);
    return ok;
}

/* The incumbent knows the families of the new samples, so the folds, which do not, would be unfair to the new
 * model. It is fitted once more, without only the matrices that both are scored on. */
static bool compare_on_held_out(const struct validation *validation, struct fit_run *run, struct round *round,
                                struct model_verdict *verdict, struct error *error)
{
    const json_t *incumbent = run->fitting->incumbent;
    struct metrics ours, theirs;
    bool ok = rounds_fit(run, round, 1, 1U << validation->served, 0.82, 0.99, error) &&
              score_held_out(run, round->held_out, round->selectors, validation->served, &ours, error) &&
              score_held_out(run, round->held_out, json_object_get(incumbent, "selectors"),
                             model_served(incumbent), &theirs, error);
    json_decref(round->selectors);
    if (!ok)
        return false;
    char basis[64];
    snprintf(basis, sizeof basis, "on %d samples that neither had seen", ours.samples);
    state_verdict(verdict, validation, &ours, "the current one", &theirs, basis);
    return true;
}

bool validation_judge(const struct validation *validation, struct fit_run *run, struct model_verdict *verdict,
                      struct error *error)
{
    const json_t *incumbent = run->fitting->incumbent;
    if (!incumbent || !model_check(incumbent, NULL)) {
        judge_by_cost_model(validation, verdict,
                            incumbent ? "in cross-validation, as the current model cannot be loaded"
                                      : "in cross-validation");
        return true;
    }
    struct round round = {.held_out = arena_alloc(&run->arena, run->dataset->count, sizeof(bool)),
                          .prior = fit_run_prior(run)};
    if (!round.held_out)
        return fail_for_memory(error);
    int count = hold_out_unseen(run, round.held_out);
    if (count >= FEWEST_HELD_OUT && count < run->dataset->count)
        return compare_on_held_out(validation, run, &round, verdict, error);
    if (model_served(incumbent) == SELECTOR_COST) /* which this validation has scored on the same samples */
        judge_by_cost_model(validation, verdict,
                            "in cross-validation, as too few samples are new to the current one");
    else
        judge_by_figures(validation, incumbent, verdict);
    return true;
}
