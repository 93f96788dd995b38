/* When a team is found starved, on made-up times, and what products do then. */
#include "kernels/base/starvation.h"
#include "kernels/base/team.h"
#include "kernels/base/team_watch.h"
#include "profiler/core/measure/timing.h"
#include "tests/library/calls.h"

#define US INT64_C(1000)
#define MS INT64_C(1000000)

__typeof__(starvation_after) __real_starvation_after, __wrap_starvation_after;

struct history {
    struct starvation state;
    int64_t now_ns;
    int calls_alone;
};

/* Calls that take `team_ns` each on the team, and `alone_ns` without it. */
static void play(struct history *history, int calls, int64_t team_ns, int64_t alone_ns)
{
    for (int i = 0; i < calls; i++) {
        int64_t start_ns = history->now_ns;
        bool rests = start_ns < history->state.rest_until_ns;
        history->now_ns += rests ? alone_ns : team_ns;
        history->calls_alone += rests;
        if (!rests)
            history->state = __real_starvation_after(history->state, start_ns, history->now_ns, alone_ns);
    }
}

static void stray_interruptions_cost_only_a_short_watch(void **state)
{
    (void)state;
    struct history history = {0};
    for (int i = 0; i < 10; i++) {
        play(&history, 2, 500 * MS, 20 * US);
        assert_true(history.state.is_watching);
        play(&history, 2500, 10 * US, 20 * US);
        assert_false(history.state.is_watching);
    }
    assert_int_equal(history.calls_alone, 0);
}

static void a_team_that_gains_more_than_its_stalls_lose_is_kept(void **state)
{
    (void)state;
    struct history history = {0};
    for (int i = 0; i < 100; i++) {
        play(&history, 1, 4 * MS, 1 * MS);
        play(&history, 40, 100 * US, 1 * MS);
    }
    play(&history, 100, 50 * MS, 90 * MS);
    assert_int_equal(history.calls_alone, 0);
}

static void a_starved_team_costs_little_and_is_back_within_a_second(void **state)
{
    (void)state;
    for (int64_t alone_ns = 20 * US; alone_ns <= 5120 * US; alone_ns *= 4) {
        struct history history = {0};
        int calls_a_second = (int)(1000 * MS / alone_ns);
        play(&history, 10 * calls_a_second, 8 * MS + alone_ns / 2, alone_ns);
        assert_in_range(history.now_ns, 10000 * MS, 10300 * MS);

        play(&history, calls_a_second + 1, alone_ns / 2, alone_ns);
        history.calls_alone = 0;
        play(&history, calls_a_second, alone_ns / 2, alone_ns);
        assert_int_equal(history.calls_alone, 0);
        assert_int_equal(history.state.rest_ns, 0);
    }
}

static struct starvation verdict;
static int verdicts;

struct starvation __wrap_starvation_after(struct starvation state, int64_t start_ns, int64_t end_ns,
                                          int64_t work_ns)
{
    (void)state, (void)start_ns, (void)end_ns, (void)work_ns;
    verdicts++;
    return verdict;
}

static void count_members(void *count, int member, int members)
{
    if (member == 0)
        *(int *)count = members;
}

static int members_gathered(void)
{
    int count = 0;
    team_gather(3, count_members, &count);
    return count;
}

static void impose(struct starvation state)
{
    verdict = state;
    team_expect(INT64_MAX);
    assert_int_equal(members_gathered(), 3);
    verdicts = 0;
}

static const struct starvation resting = {.rest_until_ns = INT64_MAX};

static void the_bits_are_the_same_across_a_switch(void **state)
{
    (void)state;
    static const char *const kernels[] = {"csr", "sell", "tile"};
    const struct starvation states[] = {{0}, {.is_watching = true}, resting, {0}};
    struct stored stored = stored_generate("large stencil", CLASS_ARBITRARY, VALUE_F64, (struct storage){0});
    for (size_t k = 0; k < COUNT_OF(kernels); k++) {
        spmv_options options = OPTIONS(.kernel = kernels[k], .threads = 3, .effort = SPMV_EFFORT_PREDICT);
        spmv_plan *plan = stored_plan_with(&stored, options);
        uint64_t digests[COUNT_OF(states)];
        for (size_t i = 0; i < COUNT_OF(states); i++) {
            impose(states[i]);
            digests[i] = assert_every_call(plan, &stored, options, 1, kernels[k]);
            assert_int_equal(digests[i], digests[0]);
            assert_int_equal(verdicts == 0, states[i].rest_until_ns > 0);
        }
        spmv_plan_destroy(plan);
    }
    stored_free(&stored);
}

static bool apply_by_counting(struct kernel *kernel, const void *count)
{
    (void)kernel;
    **(int *const *)count = members_gathered();
    return true;
}

static void timings_and_long_passes_get_a_resting_team(void **state)
{
    (void)state;
    int timed = 0, *count = &timed;
    impose(resting);
    timing_measure_once(&(struct kernel){.apply = apply_by_counting},
                        &(struct workbench){.operands = &count, .call_share = 1});
    assert_int_equal(timed, 3);
    assert_int_equal(members_gathered(), 1);
    assert_int_equal(team_size_for(3, ITEMS_WORTH_A_TEAM), 1);
    assert_int_equal(team_size_for(3, INT32_MAX), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stray_interruptions_cost_only_a_short_watch),
        cmocka_unit_test(a_team_that_gains_more_than_its_stalls_lose_is_kept),
        cmocka_unit_test(a_starved_team_costs_little_and_is_back_within_a_second),
        cmocka_unit_test(the_bits_are_the_same_across_a_switch),
        cmocka_unit_test(timings_and_long_passes_get_a_resting_team),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
