#include "client/command/advice/bench/round.h"

#include "client/command/transport/remote.h"
#include "profiler/core/host/load.h"
#include "profiler/core/plan/planner.h"
#include "profiler/json/advice.h"
#include "profiler/json/timings.h"

#include <unistd.h>

enum { LEADERS = 8 };

#define ERASE_LINE "\r\033[K"

static void add_variant(struct round *round, const struct variant *variant)
{
    for (int i = 0; i < round->variant_count; i++)
        if (variant_equal(&round->variants[i], variant))
            return;
    if (!variant_is_baseline(variant))
        round->variants[round->variant_count++] = *variant;
}

/* A kernel with an ordering of its own would undo the one that is being measured. */
static void add_unnamed(struct round *round, const struct variant *variant)
{
    if (!round->reordered || !variant->ordering)
        add_variant(round, variant);
}

/* Planning completes a partial name, and says why a kernel does not suit, just as it would for a program. */
static void add_named(struct round *round, const struct variant *name)
{
    const struct request *request = &round->subject->request;
    struct plan_options options = {.calls = request->calls, .effort = EFFORT_PREDICT, .forced = *name};
    struct budget budget = {0};
    struct plan plan;
    struct error error;
    if (plan_create(&plan, &round->subject->matrix.csr, &options, &request->share, &budget, NULL, &error)) {
        add_variant(round, &plan.choice.variant);
        plan_release(&plan);
        return;
    }
    if (round->refusals++ == 0)
        round->refusal = error;
    if (round->agenda->kernel_count > 1)
        say("warning: %s: %s", round->path, error.message);
}

static void choose_variants(struct round *round)
{
    const struct agenda *agenda = round->agenda;
    const struct advice *advice = &round->consultation.advice;
    if (agenda->all) {
        struct variant candidates[CANDIDATES_MAX];
        int count = subject_candidates(round->subject, candidates);
        for (int i = 0; i < count; i++)
            add_unnamed(round, &candidates[i]);
    }
    for (int i = 0; !agenda->all && agenda->kernel_count == 0 && i < advice->count && i < LEADERS; i++)
        add_unnamed(round, &advice->choices[i].variant);
    for (int i = 0; i < agenda->kernel_count; i++)
        add_named(round, &agenda->kernels[i]);
}

static void show_progress(void *context, int done, int total, const char *kernel)
{
    (void)context;
    fprintf(stderr, ERASE_LINE "spmv: timed %d of %d: %s", done, total, kernel ? kernel : "");
}

static bool measure(struct round *round, struct error *error)
{
    struct survey *survey = &round->survey;
    survey->exact_threads = round->agenda->threads.count > 1;
    if (!round->agenda->invocation->quiet && isatty(STDERR_FILENO))
        survey->progress = show_progress;
    struct load_mark mark = load_mark();
    bool ok = survey_run(survey, &round->subject->matrix.csr, &round->subject->request, round->variants,
                         round->variant_count, error);
    round->busy = load_was_busy(mark, (int)sysconf(_SC_NPROCESSORS_ONLN));
    if (survey->progress)
        fputs(ERASE_LINE, stderr);
    return ok;
}

static void mention_missing(const struct round *round)
{
    for (int i = 0; i < round->variant_count; i++) {
        bool timed = false;
        for (int j = 0; j < round->survey.count; j++)
            timed |= variant_equal(&round->survey.timings[j].variant, &round->variants[i]);
        if (!timed)
            say("%s: %s was left out: it does not suit this matrix, or does not fit in memory", round->path,
                spell_kernel(&round->variants[i]).text);
    }
}

static void report(struct round *round)
{
    struct error error = {.code = ERROR_NO_MEMORY, .message = "out of memory"};
    struct request unhurried = round->subject->request; /* no budget of calls cut these timings short */
    unhurried.calls = CALLS_MAX;
    json_t *body = timings_to_json(&unhurried, round->survey.timings, round->survey.count);
    json_t *answer = body ? remote_ask("/v1/timings", body, COMMAND_TIMEOUT_SECONDS, &error) : NULL;
    round->reported = answer != NULL;
    if (!answer)
        say("warning: the timings were not stored: %s", error.message);
    else if (!round->agenda->invocation->quiet)
        say("the daemon has stored these timings");
    json_decref(answer);
}

/* Remembered timings spare later plans their trials, so they must be of the field that a plan would try: not
 * of a few kernels picked by name, a matrix that only we have reordered, or threads that were not free to be
 * fewer. */
static bool is_typical(const struct round *round)
{
    return round->agenda->kernel_count == 0 && !round->reordered && !round->baseline_only &&
           !round->survey.exact_threads && !round->survey.disturbed;
}

bool round_run(struct round *round, struct error *error)
{
    struct invocation asking = *round->agenda->invocation;
    asking.quiet |= !round->first;
    consult(&round->consultation, &asking, &round->subject->request, ALTERNATIVES_MAX);
    json_decref(round->consultation.answer);
    if (!round->baseline_only)
        choose_variants(round);
    if (!measure(round, error))
        return false;
    mention_missing(round);
    if (round->consultation.used_daemon && is_typical(round))
        report(round);
    return true;
}
