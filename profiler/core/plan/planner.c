#include "profiler/core/plan/planner.h"

#include "kernels/base/float_mode.h"
#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/core/features/features.h"
#include "profiler/core/measure/trials.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Describing a matrix and converting it cost tens of multiplies, of which a better kernel saves about half. A
 * part of that cost is fixed, and so is that of asking a daemon: these are in entries and rows multiplied. */
enum { FEWEST_CALLS_TO_TUNE = 32, LEAST_WORK_TO_TUNE = 6000000, LEAST_WORK_TO_ASK = 100000000 };

static bool is_brief(const struct plan *plan, double least_work)
{
    double calls = (double)plan->options.calls;
    return calls < FEATURES_FULL_FROM_CALLS && calls * (double)(plan->a.nnz + 2 * plan->a.rows) < least_work;
}

/* The large structs of planning, which a small thread stack might not hold. */
struct planning {
    struct plan *plan;
    struct machine machine;
    struct advice advice;
    struct variant variants[CANDIDATES_MAX];
    int variant_count;
    struct trials trials;
};

static void adopt(struct plan *plan, struct kernel *kernel, const struct choice *choice)
{
    plan->kernel = kernel;
    plan->choice = *choice;
    variant_name(&choice->variant, plan->name);
    advice_reason(&plan->request, choice, plan->reason);
}

/* Needs no features and no memory from the budget. */
static bool use_arrays_as_they_are(struct plan *plan, const char *reason, struct error *error)
{
    enum { ENTRIES_PER_THREAD = 8192 };
    const struct csr *a = &plan->a;
    const struct request *request = &plan->request;
    struct choice choice = {.threads = request->share.threads, .predicted_speedup = 1};
    while (choice.threads > 1 && (a->nnz + a->rows) / choice.threads < ENTRIES_PER_THREAD)
        choice.threads /= 2;
    struct problem problem = request_problem(request, choice.threads);
    choice.variant = operation_describe(problem.operation)->without_setup(&problem);
    struct kernel *kernel = kernel_create(a, &choice.variant, &problem, plan->budget, error);
    if (!kernel)
        return false;
    adopt(plan, kernel, &choice);
    snprintf(plan->reason, sizeof plan->reason, "%s, so the rows are not converted.", reason);
    return true;
}

/* Converts to the first of the advice's choices that applies and fits. */
static bool build_leader(struct planning *planning, struct error *error)
{
    struct plan *plan = planning->plan;
    for (int i = 0; i < planning->advice.count && !plan->kernel; i++) {
        struct choice *choice = &planning->advice.choices[i];
        if (choice->threads < 1 || choice->threads > plan->request.share.threads)
            choice->threads = plan->request.share.threads;
        struct problem problem = request_problem(&plan->request, choice->threads);
        struct kernel *kernel = timing_create_kernel(&plan->a, &choice->variant, &problem, plan->budget,
                                                     &planning->trials.timing, error);
        if (kernel)
            adopt(plan, kernel, choice);
    }
    return plan->kernel != NULL;
}

static bool wants_trials(const struct planning *planning)
{
    const struct plan *plan = planning->plan;
    if (plan->options.effort != EFFORT_AUTO)
        return plan->options.effort == EFFORT_EXHAUSTIVE;
    return !planning->advice.remembered &&
           trials_are_affordable(&plan->request, &planning->advice.choices[0]);
}

/* Trials notice a starved winner. A starved baseline shows as a speedup beyond belief. */
static bool baseline_was_starved(const struct trials *trials, const struct choice *winner)
{
    enum { BELIEVABLE_SURPRISE = 16 };
    double believable_seconds =
        trials->timing.seconds * fmax(1, winner->predicted_speedup) * BELIEVABLE_SURPRISE;
    return team_was_starved(trials->baseline_seconds, trials->timing.seconds) &&
           trials->baseline_seconds > believable_seconds;
}

/* The matrix's size is then not what limits the threads, so the reason is given as if there were no more. */
static void blame_busy_machine(struct plan *plan)
{
    struct request narrowed = plan->request;
    narrowed.share.threads = plan->choice.threads;
    advice_reason(&narrowed, &plan->choice, plan->reason);
    size_t length = strlen(plan->reason);
    snprintf(plan->reason + length, sizeof plan->reason - length,
             " The machine was busy during the trials, so no speedup was measured%s.",
             plan->choice.threads < plan->request.share.threads ? " and fewer threads are used" : "");
}

static void run_trials(struct planning *planning, bool named, bool exact_threads)
{
    struct plan *plan = planning->plan;
    struct trials *trials = &planning->trials;
    bool exhaustive = plan->options.effort == EFFORT_EXHAUSTIVE;
    *trials = (struct trials){&plan->a,     &plan->request,          plan->budget, exact_threads, !named,
                              plan->kernel, .timing = trials->timing};
    trials_run(trials, &planning->advice, exhaustive ? planning->variants : NULL,
               exhaustive ? planning->variant_count : 0);

    if (!advice_find(&planning->advice, &trials->timing.variant)) {
        struct request uncapped = plan->request;
        uncapped.max_extra_bytes = 0;
        advice_rank_among(&uncapped, &planning->machine, &trials->timing.variant, 1, true, &planning->advice);
    }
    struct choice choice = *advice_find(&planning->advice, &trials->timing.variant);
    choice.variant = trials->timing.variant;
    choice.threads = trials->timing.threads;
    adopt(plan, trials->kernel, &choice);
    plan->trials = trials->count;
    trials->disturbed |= baseline_was_starved(trials, &choice);
    if (trials->disturbed)
        blame_busy_machine(plan);
    else if (trials->count > 0)
        plan->measured_speedup = trials->baseline_seconds / trials->timing.seconds;
}

/* Plans among the variants that a name stands for. Their timings are too partial a picture to report. */
static bool plan_by_name(struct planning *planning, const struct variant *name, bool exact_threads,
                         struct error *error)
{
    struct plan *plan = planning->plan;
    struct problem problem = request_problem(&plan->request, plan->request.share.threads);
    planning->variant_count = registry_matches(name, &problem, planning->variants, error);
    if (planning->variant_count == 0)
        return false;
    /* Whether a format fits is left to conversion, which knows. */
    struct request uncapped = plan->request;
    uncapped.max_extra_bytes = 0;
    advice_rank_among(&uncapped, &planning->machine, planning->variants, planning->variant_count,
                      exact_threads, &planning->advice);
    if (!build_leader(planning, error))
        return false;
    if (plan->options.effort == EFFORT_EXHAUSTIVE || (planning->variant_count > 1 && wants_trials(planning)))
        run_trials(planning, true, exact_threads);
    return true;
}

/* What the daemon hears spares later plans their trials, so it must hold for them too: not be the best of a
 * cramped field, nor timed on a busy machine, nor on one thread in a team's name. */
static bool trials_are_typical(const struct request *request, const struct trials *trials)
{
    const struct traits *traits = &request->traits;
    int64_t copy_bytes =
        (traits->nnz + traits->rows + traits->cols) * (int64_t)(4 + value_bytes(traits->value_type));
    bool roomy = request->max_extra_bytes / 3 >= copy_bytes; /* the leader, a challenger and its scratch */
    return trials->count > 0 && roomy && !trials->disturbed &&
           team_size(request->share.threads) == request->share.threads;
}

static bool plan_freely(struct planning *planning, const struct advisor *advisor, struct error *error)
{
    struct plan *plan = planning->plan;
    const struct request *request = &plan->request;
    plan->advised =
        advisor && advisor->ask(advisor->context, request, &planning->advice) && build_leader(planning, NULL);
    if (!plan->advised) {
        advice_rank(request, &planning->machine, NULL, NULL, 0, &planning->advice);
        if (!build_leader(planning, NULL))
            return use_arrays_as_they_are(plan, "Memory is short", error);
    }
    if (!wants_trials(planning))
        return true;
    struct problem problem = request_problem(request, request->share.threads);
    planning->variant_count = registry_candidates(&problem, planning->variants);
    run_trials(planning, false, false);
    if (advisor && plan->advised && trials_are_typical(request, &planning->trials))
        advisor->report(advisor->context, request, planning->trials.timings, planning->trials.count);
    return true;
}

static bool describe(struct plan *plan)
{
    /* A forced kernel is never refused for a feature that there seemed to be no time for. */
    const struct plan_options *options = &plan->options;
    bool thorough =
        options->forced.family || options->preferred.family || options->effort == EFFORT_EXHAUSTIVE;
    struct request *request = &plan->request;
    struct traits traits;
    if (!(options->values_will_change ? features_extract_pattern : features_extract)(
            &plan->a, request->share.threads, thorough ? CALLS_MAX : options->calls, plan->budget, &traits,
            &request->fingerprint, NULL))
        return false;
    request->traits = traits;
    if (request->updatable && request->stays_symmetric) {
        request->traits.symmetric = 1;
        request->fingerprint = request->fingerprint ? scramble(request->fingerprint) | 1 : 0;
    }
    return true;
}

static bool tune(struct planning *planning, const struct advisor *advisor, struct error *error)
{
    struct plan *plan = planning->plan;
    const struct plan_options *options = &plan->options;
    machine_assume(&planning->machine);
    bool described = describe(plan);
    if (options->forced.family)
        return plan_by_name(planning, &options->forced, options->threads > 0, error) ||
               (!described && fail_for_memory(error));
    if (options->preferred.family && plan_by_name(planning, &options->preferred, false, NULL))
        return true;
    return described ? plan_freely(planning, advisor, error)
                     : use_arrays_as_they_are(plan, "Memory is short", error);
}

static bool choose_kernel(struct plan *plan, const struct advisor *advisor, struct error *error)
{
    const struct csr *a = &plan->a;
    const struct plan_options *options = &plan->options;
    features_assume(&plan->request.traits, a->rows, a->cols, a->nnz, a->value_type);
    bool named = options->forced.family || options->preferred.family;
    if ((options->calls < FEWEST_CALLS_TO_TUNE || is_brief(plan, LEAST_WORK_TO_TUNE)) &&
        options->effort != EFFORT_EXHAUSTIVE && !named)
        return use_arrays_as_they_are(plan, "Too few calls are expected for tuning to pay", error);

    plan_open_budget(plan->budget);
    plan->request.max_extra_bytes = max64(1, plan->budget->limit_bytes - plan->budget->used_bytes);
    struct arena memory = {0};
    struct planning *planning = arena_alloc(&memory, 1, sizeof *planning);
    if (!planning)
        return options->forced.family ? fail_for_memory(error)
                                      : use_arrays_as_they_are(plan, "Memory is short", error);
    planning->plan = plan;
    bool planned = tune(planning, advisor, error);
    arena_release(&memory);
    return planned;
}

void plan_share(const struct plan_options *options, struct share *share)
{
    share_detect(share, options->forced.family ? options->threads : 0);
    if (options->threads > 0 && options->threads < share->threads)
        share->threads = options->threads;
}

void plan_open_budget(struct budget *budget)
{
    if (budget->limit_bytes == 0)
        budget->limit_bytes = share_budget_bytes();
}

bool plan_create(struct plan *plan, const struct csr *a, const struct plan_options *options,
                 const struct share *share, struct budget *budget, const struct advisor *advisor,
                 struct error *error)
{
    *plan = (struct plan){.a = *a, .options = *options, .budget = budget};
    plan->request = (struct request){.share = *share,
                                     .calls = options->calls,
                                     .reproducible = options->reproducible,
                                     .updatable = options->values_will_change,
                                     .stays_symmetric = options->stays_symmetric,
                                     .operation = options->operation,
                                     .device = options->device,
                                     .given_order = options->given_order};
    bool was_default = float_mode_use_default(true);
    /* A daemon knows nothing of the caller's ordering, and what wins beside it says little to other plans. */
    bool asks = !options->given_order && !is_brief(plan, LEAST_WORK_TO_ASK);
    bool planned = choose_kernel(plan, asks ? advisor : NULL, error);
    float_mode_use_default(was_default);
    return planned;
}

/* With the same variant and ordering. The traits are stale, but only hints: conversion checks the values
 * itself. */
static bool convert_again(struct plan *plan)
{
    struct problem problem = request_problem(&plan->request, plan->choice.threads);
    struct arena scratch = {.budget = plan->budget};
    const int32_t *order = plan->kernel ? plan->kernel->order : NULL;
    int32_t *kept = order ? arena_alloc(&scratch, plan->a.rows, sizeof *kept) : NULL;
    problem.known_order = kept ? memcpy(kept, order, plan->a.rows * sizeof *kept) : NULL;
    plan_release(plan);
    plan->kernel = kernel_create(&plan->a, &plan->choice.variant, &problem, plan->budget, NULL);
    arena_release(&scratch);
    return plan->kernel != NULL;
}

/* Values that have changed class once may do so again, so no more time goes into trials. */
static bool choose_again(struct plan *plan, struct error *error)
{
    plan->options.effort = EFFORT_PREDICT;
    plan->options.forced = (struct variant){0};
    plan->measured_speedup = 0;
    plan->trials = 0;
    plan->advised = false;
    return choose_kernel(plan, NULL, error);
}

bool plan_update_values(struct plan *plan, const void *values, struct error *error)
{
    plan->a.values = values;
    bool was_default = float_mode_use_default(true);
    bool updated = (plan->kernel && kernel_refill(plan->kernel, values)) || convert_again(plan) ||
                   choose_again(plan, error);
    float_mode_use_default(was_default);
    return updated;
}

void plan_forget_given_order(struct plan *plan)
{
    plan->options.given_order = plan->request.given_order = NULL;
}

void plan_release(struct plan *plan)
{
    kernel_destroy(plan->kernel);
    plan->kernel = NULL;
}
