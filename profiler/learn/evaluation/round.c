#include "profiler/learn/evaluation/validation.h"

#include "kernels/base/numbers.h"
#include "kernels/base/team.h"
#include "profiler/json/fields.h"

#include <omp.h>

static void fit_learner(struct round *round, int index, unsigned wanted)
{
    if (selector_table[index]->fit && (wanted >> index & 1))
        round->fitted[index] = selector_table[index]->fit(&round->training, &round->failures[index]);
}

/* Takes over every fitted form, also after a failure. */
static bool gather(struct round *round, struct error *error)
{
    bool ok = true;
    round->selectors = json_object();
    for (int index = 0; index < LEARNER_COUNT; index++) {
        const struct error *failure = &round->failures[index];
        if (round->fitted[index])
            round->selectors =
                with_member(round->selectors, selector_table[index]->name, round->fitted[index]);
        else if (failure->code != ERROR_NONE && failure->code != ERROR_NOT_APPLICABLE)
            ok = FAIL(error, failure->code, "cannot fit \"%s\": %s", selector_table[index]->name,
                      failure->message);
    }
    return ok && (round->selectors || fail_for_memory(error));
}

bool rounds_fit(struct fit_run *run, struct round *rounds, int count, unsigned wanted, double from, double to,
                struct error *error)
{
    for (int i = 0; i < count; i++) {
        if (!training_set_prepare(&rounds[i].training, run->dataset, rounds[i].held_out, &run->arena))
            return fail_for_memory(error);
        rounds[i].training.effort = run->effort;
        rounds[i].training.prior = rounds[i].prior;
    }
    double middle =
        from + 0.9 * (to - from); /* boosting takes the most time by far, and has its own threads */
    for (int i = 0; i < count; i++) {
        fit_learner(&rounds[i], SELECTOR_CORRECTION, wanted);
        fit_run_report(run, from + (middle - from) * (i + 1) / count);
    }
    int tasks = count * LEARNER_COUNT;
#pragma omp parallel for schedule(dynamic) num_threads(team_size((int)min64(omp_get_max_threads(), tasks)))
    for (int task = 0; task < tasks; task++) {
        if (omp_get_thread_num() == 0)
            fit_run_report(run, middle + (to - middle) * task / tasks);
        fit_learner(&rounds[task % count], task / count, wanted & ~(1U << SELECTOR_CORRECTION));
    }
    bool ok = true;
    for (int i = 0; i < count; i++)
        ok = gather(&rounds[i], error) && ok;
    return ok;
}

json_t *round_left_out(const struct round *round)
{
    json_t *list = json_array();
    for (int index = 0; index < LEARNER_COUNT; index++)
        if (!round->fitted[index] && round->failures[index].code == ERROR_NOT_APPLICABLE)
            list = with_element(list, json_pack("{s:s, s:o}", "name", selector_table[index]->name, "reason",
                                                text_to_json(round->failures[index].message)));
    return list;
}
