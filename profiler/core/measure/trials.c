#include "profiler/core/measure/trials.h"

#include "profiler/core/measure/race.h"

#include <math.h>

/* Trials gain what a prediction loses, so they may take about that share of the time that the leader would
 * take for the expected calls, */
static const double estimate_budget_share = 0.05;
static const double model_budget_share = 0.03;
/* but no longer than this many calls of the baseline, or this time if that is more. */
static const double budget_calls_max = 1500;
static const double budget_seconds_max = 1;
/* A choice estimated at more than this many times the best estimate's time is not tried. */
static const double hopeless = 1.5;
/* The champion was thought the likelier, so a win by less than this is put down to chance. */
static const double winning_margin = 1.015;

struct contest {
    struct trials *trials;
    struct workbench workbench;
    struct race race;
    struct kernel *challenger;
    int champion; /* in trials->timings */
};

bool trials_are_affordable(const struct request *request, const struct choice *leader)
{
    /* A trained model leaves so little to gain that it must cover a challenger's conversion and a report. */
    enum { FEWEST_CALLS_AFTER_MODEL = 3000 };
    static const double report_seconds = 3e-3;
    double gain_seconds = model_budget_share * (double)request->calls * leader->predicted_seconds;
    if (leader->source == SOURCE_MODEL &&
        (request->calls < FEWEST_CALLS_AFTER_MODEL || gain_seconds < report_seconds))
        return false;
    enum { FEWEST_CALLS = 300 };
    /* Trials need an x of their own, which for a very wide matrix would dwarf all else. */
    enum { COLUMNS_PER_ENTRY_MAX = 32, SMALL_X = 1 << 20 };
    const struct traits *traits = &request->traits;
    return request->calls >= FEWEST_CALLS &&
           (traits->cols - SMALL_X) / COLUMNS_PER_ENTRY_MAX <= traits->nnz + traits->rows;
}

static bool was_tried(const struct trials *trials, const struct variant *variant, int threads)
{
    for (int i = 0; i < trials->count; i++)
        if (variant_equal(&trials->timings[i].variant, variant) && trials->timings[i].threads == threads)
            return true;
    return false;
}

static bool keep_challenger(void *contest, int timing, struct kernel *kernel)
{
    (void)timing;
    ((struct contest *)contest)->challenger = kernel;
    return true;
}

/* Returns the challenger's time, or 0 if it was not timed. Set-up is spent by now, so speed alone decides. */
static double challenge(struct contest *contest, const struct variant *variant, int threads, bool may_win)
{
    struct trials *trials = contest->trials;
    if (trials->count == TIMINGS_MAX || was_tried(trials, variant, threads))
        return 0;
    struct timing pair[] = {trials->timings[contest->champion], {*variant, .threads = threads}};
    contest->race.pacer = trials->kernel;
    if (race_run(&contest->race, pair, 2, NULL) != MEASURED || pair[1].seconds == 0)
        return 0;
    struct kernel *kernel = contest->challenger;
    struct timing *timing = &trials->timings[trials->count];
    *timing = pair[1];
    double champion_seconds = trials->timings[contest->champion].seconds;
    if (timing->seconds * winning_margin >= champion_seconds) {
        /* What is reported must lead a later plan to the same kernel. */
        timing->seconds = fmax(timing->seconds, champion_seconds);
    } else if (may_win) {
        struct kernel *beaten = trials->kernel;
        trials->kernel = kernel;
        kernel = beaten;
        contest->champion = trials->count;
    }
    kernel_destroy(kernel);
    trials->count++;
    return timing->seconds;
}

/* The estimate of what a team costs is rough, so a small matrix also tries the other side of the choice. */
static void try_other_threads(struct contest *contest)
{
    static const double small_seconds = 15e-6;
    const struct trials *trials = contest->trials;
    struct timing best = trials->timings[contest->champion];
    int most = trials->request->share.threads;
    if (best.threads < most && clock_seconds() < contest->race.deadline)
        challenge(contest, &best.variant, 2 * best.threads < most ? 2 * best.threads : most, true);
    if (best.threads > 1 && best.seconds < small_seconds && clock_seconds() < contest->race.deadline)
        challenge(contest, &best.variant, best.threads / 2, true);
}

/* On a busy machine a team waits for whichever thread has lost its CPU, and one thread does better. */
static void check_for_starvation(struct contest *contest, const struct choice *leader)
{
    enum { SUSPICIOUSLY_SLOW = 4 };
    struct trials *trials = contest->trials;
    struct timing best = trials->timings[contest->champion];
    if (best.threads == 1 || best.seconds < SUSPICIOUSLY_SLOW * leader->predicted_seconds)
        return;
    double alone_seconds = challenge(contest, &best.variant, 1, !trials->exact_threads);
    trials->disturbed = alone_seconds > 0 && team_was_starved(best.seconds, alone_seconds);
}

static void try_choices(struct contest *contest, const struct advice *advice, bool all)
{
    /* Estimates are scaled so that the baseline's is right, and also judged against each other. */
    double scale = contest->trials->baseline_seconds / advice->baseline_seconds;
    for (const struct choice *choice = advice->choices; choice < advice->choices + advice->count; choice++) {
        double champion_seconds = contest->trials->timings[contest->champion].seconds;
        bool has_a_chance = choice->predicted_seconds * scale < hopeless * champion_seconds ||
                            choice->predicted_seconds < hopeless * advice->choices[0].predicted_seconds;
        bool in_time = clock_seconds() + choice->setup_seconds < contest->race.deadline;
        if (all || (has_a_chance && in_time))
            challenge(contest, &choice->variant, choice->threads, true);
    }
}

static double time_baseline(struct contest *contest, const struct advice *advice)
{
    const struct trials *trials = contest->trials;
    struct variant baseline = request_baseline(trials->request);
    const struct choice *choice = advice_find(advice, &baseline);
    int threads = choice ? choice->threads : trials->timings[0].threads;
    if (was_tried(trials, &baseline, threads))
        return trials->timings[0].seconds;
    return challenge(contest, &baseline, threads, trials->may_use_baseline);
}

static void run_contest(struct contest *contest, const struct advice *advice,
                        const struct variant *everything, int everything_count)
{
    struct trials *trials = contest->trials;
    const struct request *request = trials->request;
    const struct choice *leader = &advice->choices[0];
    double affordable = (leader->source == SOURCE_MODEL ? model_budget_share : estimate_budget_share) *
                        (double)request->calls * leader->predicted_seconds;
    double seconds = fmin(affordable, fmax(budget_seconds_max, budget_calls_max * advice->baseline_seconds));
    /* Close calls get many rounds, since one mistake would lose the champion for good. */
    contest->race = (struct race){request,
                                  &contest->workbench,
                                  trials->budget,
                                  .rounds = 1,
                                  .extra_rounds = 8,
                                  .turn_seconds = fmin(1e-3, everything ? INFINITY : seconds / 100),
                                  .deadline = everything ? INFINITY : clock_seconds() + seconds,
                                  .finish = keep_challenger,
                                  .context = contest};

    trials->timing.seconds = timing_measure(trials->kernel, &contest->workbench, contest->race.turn_seconds);
    trials->timings[trials->count++] = trials->timing;
    trials->baseline_seconds = time_baseline(contest, advice);
    try_choices(contest, advice, everything != NULL);
    for (int i = 0; everything && i < everything_count; i++)
        if (!advice_find(advice, &everything[i]))
            challenge(contest, &everything[i], request->share.threads, true);
    if (!trials->exact_threads)
        try_other_threads(contest);
    check_for_starvation(contest, &advice->choices[0]);
    trials->timing = trials->timings[contest->champion];
}

void trials_run(struct trials *trials, const struct advice *advice, const struct variant *everything,
                int everything_count)
{
    struct contest contest = {.trials = trials};
    struct problem problem = request_problem(trials->request, 1);
    if (workbench_open(&contest.workbench, trials->a, &problem, trials->budget))
        run_contest(&contest, advice, everything, everything_count);
    arena_release(&contest.workbench.memory);
}
