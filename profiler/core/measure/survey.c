#include "profiler/core/measure/survey.h"

#include "kernels/base/team.h"

/* Leaves timing->seconds at 0 if the variant does not apply or fit. Fails if its product is wrong. */
static bool time_on(struct workbench *workbench, const struct request *request, const struct variant *variant,
                    int threads, struct timing *timing, struct error *error)
{
    static const double seconds_per_kernel = 0.01;
    const struct csr *a = workbench->a;
    struct problem problem = request_problem(request, threads);
    struct budget budget = {.limit_bytes =
                                request->max_extra_bytes ? request->max_extra_bytes : share_budget_bytes()};
    struct kernel *kernel = timing_create_kernel(a, variant, &problem, &budget, timing, NULL);
    if (!kernel)
        return true;
    timing->seconds = timing_measure(kernel, workbench, seconds_per_kernel);
    bool right = workbench_check(workbench, kernel, variant, error);
    kernel_destroy(kernel);
    return right;
}

static bool add_variant(struct survey *survey, struct workbench *workbench, const struct request *request,
                        const struct variant *variant, struct error *error)
{
    /* Above this, starting a team costs too little for one thread to stand a chance, unless the machine is
     * busy. The baseline is always timed both ways, to find that out. */
    static const double team_matters_below_seconds = 20e-6;
    struct timing team;
    struct timing alone = {0};
    if (!time_on(workbench, request, variant, request->share.threads, &team, error))
        return false;
    bool doubtful = survey->count == 0 || (!survey->exact_threads &&
                                           (survey->disturbed || team.seconds < team_matters_below_seconds));
    if (team.threads > 1 && team.seconds > 0 && doubtful &&
        !time_on(workbench, request, variant, 1, &alone, error))
        return false;
    survey->disturbed |= alone.seconds > 0 && team_was_starved(team.seconds, alone.seconds);
    if (team.seconds > 0)
        survey->timings[survey->count++] =
            !survey->exact_threads && alone.seconds > 0 && alone.seconds < team.seconds ? alone : team;
    return true;
}

bool survey_run(struct survey *survey, const struct csr *a, const struct request *request,
                const struct variant *variants, int variant_count, struct error *error)
{
    struct variant baseline = request_baseline(request);
    struct problem problem = request_problem(request, request->share.threads);
    struct workbench workbench;
    survey->count = 0;
    survey->disturbed = team_size(request->share.threads) < request->share.threads;
    bool right = (workbench_open(&workbench, a, &problem, NULL) || fail_for_memory(error)) &&
                 add_variant(survey, &workbench, request, &baseline, error) &&
                 (survey->count > 0 || fail_for_memory(error));
    for (int i = 0; right && i < variant_count && survey->count < TIMINGS_MAX; i++) {
        char name[KERNEL_NAME_BYTES];
        variant_name(&variants[i], name);
        if (survey->progress)
            survey->progress(survey->context, i, variant_count, name);
        right = variant_equal(&variants[i], &baseline) ||
                add_variant(survey, &workbench, request, &variants[i], error);
    }
    arena_release(&workbench.memory);
    return right;
}
