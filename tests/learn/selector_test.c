/* Each learner is fitted to one planted dataset, and asked about another. */
#include "kernels/base/numbers.h"
#include "kernels/families/csr/csr_format.h"
#include "profiler/learn/evaluation/evaluation.h"
#include "profiler/learn/papers/rcm_forest.h"
#include "tests/learn/planted.h"

#include <math.h>

struct bench {
    struct dataset taught, fresh;
    struct training_set training;
    struct arena arena;
};

static int open_bench(void **state)
{
    static struct bench bench;
    bench = (struct bench){.taught = planted_dataset(120, 1), .fresh = planted_dataset(40, 2)};
    *state = &bench;
    return !training_set_prepare(&bench.training, &bench.taught, NULL, &bench.arena);
}

static int close_bench(void **state)
{
    struct bench *bench = *state;
    dataset_free(&bench->taught);
    dataset_free(&bench->fresh);
    arena_release(&bench->arena);
    return 0;
}

static void *load(struct bench *bench, const struct selector *selector, json_t *stored, struct error *error)
{
    void *state = stored ? selector->load(stored, &bench->arena, error) : NULL;
    json_decref(stored);
    assert_succeeds(state, *error);
    return state;
}

static void *fit_and_load(struct bench *bench, const struct selector *selector)
{
    struct error error;
    return load(bench, selector, selector->fit(&bench->training, &error), &error);
}

/* Among the sample's first `count` timings. */
static int ask(const struct selector *selector, const void *state, const struct sample *sample, int count)
{
    struct forecast forecasts[PLANTED_TIMINGS];
    sample_forecasts(sample, forecasts);
    struct sample first = *sample;
    first.count = count;
    return selector->pick(state, &first, forecasts);
}

static void classifiers_find_the_rule(void **state)
{
    struct bench *bench = *state;
    const struct selector *selectors[] = {&wise_selector, &diesel_selector, &forest_selector};
    for (size_t s = 0; s < COUNT_OF(selectors); s++) {
        const void *fitted = fit_and_load(bench, selectors[s]);
        int right = 0;
        for (int i = 0; i < bench->fresh.count; i++) {
            const struct sample *sample = &bench->fresh.samples[i];
            right += ask(selectors[s], fitted, sample, PLANTED_TIMINGS) == planted_best(sample);
            assert_true(ask(selectors[s], fitted, sample, PLANTED_BLOCK) < PLANTED_BLOCK);
        }
        if (right < bench->fresh.count - 1)
            fail_msg("%s is right on only %d of %d", selectors[s]->name, right, bench->fresh.count);

        struct sample bare = bench->fresh.samples[0];
        forget_statistics(&bare.request);
        assert_int_equal(ask(selectors[s], fitted, &bare, PLANTED_TIMINGS),
                         selectors[s] == &forest_selector ? planted_best(&bare) : ABSTAINS);
    }
}

static void bottleneck_tree_agrees_with_the_bounds(void **state)
{
    struct bench *bench = *state;
    const void *tree = fit_and_load(bench, &bottleneck_tree_selector);
    for (int i = 0; i < bench->fresh.count; i++) {
        struct sample sample = bench->fresh.samples[i];
        int expected = has_long_rows(&sample) ? PLANTED_VECTOR : PLANTED_BASELINE;
        assert_int_equal(ask(&bounds_selector, NULL, &sample, PLANTED_TIMINGS), expected);
        sample.bounds = (struct bounds){0};
        assert_int_equal(ask(&bounds_selector, NULL, &sample, PLANTED_TIMINGS), ABSTAINS);
        assert_int_equal(ask(&bottleneck_tree_selector, tree, &sample, PLANTED_TIMINGS), expected);
    }
}

static bool has_poor_reuse(const struct sample *sample)
{
    return sample->request.traits.statistics.group_reuse_rate < 0.5;
}

static void forest_learns_when_rcm_pays(void **state)
{
    struct bench *bench = *state;
    for (int i = 0; i < bench->taught.count; i++)
        if (has_poor_reuse(&bench->taught.samples[i]))
            bench->taught.samples[i].timings[PLANTED_RCM].seconds /= 4;
    const struct cart_ensemble *forest = fit_and_load(bench, &rcm_learner);
    int right = 0;
    for (int i = 0; i < bench->fresh.count; i++) {
        struct sample *sample = &bench->fresh.samples[i];
        right +=
            (rcm_forest_vote(forest, &sample->request, &sample->machine) > 0.5) == has_poor_reuse(sample);
        forget_statistics(&sample->request);
        assert_true(isnan(rcm_forest_vote(forest, &sample->request, &sample->machine)));
    }
    assert_true(right >= bench->fresh.count - 2);

    for (int i = 0; i < bench->taught.count; i++)
        bench->training.dataset.samples[i].count = PLANTED_RCM;
    struct error error;
    assert_null(rcm_learner.fit(&bench->training, &error));
    assert_int_equal(error.code, ERROR_NOT_APPLICABLE);
}

static void wise_classes_are_the_papers(void **state)
{
    (void)state;
    static const double ratios[][2] = {{9, 1.05},     {1.049, 0.95}, {0.949, 0.85}, {0.849, 0.75},
                                       {0.749, 0.65}, {0.649, 0.55}, {0.549, 0.01}};
    for (int expected = 0; expected < (int)COUNT_OF(ratios); expected++) {
        assert_int_equal(wise_class(ratios[expected][0]), expected);
        assert_int_equal(wise_class(ratios[expected][1]), expected);
    }
}

/* Each kind's tree is one leaf. The last kind has been retired. */
static int wise_pick(struct bench *bench, int baseline, int vector, int sell, int reordered)
{
    struct error error;
    json_t *stored = json_pack("{s:[s], s:[sssss], s:[[i][i][i][i][i]]}", "inputs", "threads", "kinds",
                               "sell/s512/rcm", "sell/s512", "csr/vector", "csr/plain", "bygone/format",
                               "trees", -1 - reordered, -1 - sell, -1 - vector, -1 - baseline, -1 - 6);
    return ask(&wise_selector, load(bench, &wise_selector, stored, &error), bench->fresh.samples,
               PLANTED_TIMINGS);
}

static void wise_breaks_ties_by_set_up(void **state)
{
    assert_int_equal(wise_pick(*state, 1, 3, 3, 4), PLANTED_RCM);
    assert_int_equal(wise_pick(*state, 1, 3, 4, 4), PLANTED_SELL);
    assert_int_equal(wise_pick(*state, 1, 4, 4, 4), PLANTED_VECTOR);
    assert_int_equal(wise_pick(*state, 1, 0, 1, 1), PLANTED_BASELINE);
}

static void the_cost_model_picks_within_a_kind(void **state)
{
    (void)state;
    const struct forecast forecasts[] = {{variant_called("sell/c8/s512/i32/avx2"), .cost.seconds = 3},
                                         {variant_called("sell/c8/s1/i32/avx2"), .cost.seconds = 1},
                                         {variant_called("sell/c4/s512/i16/avx512"), .cost.seconds = 2}};
    struct kinds kinds = {0};
    for (size_t i = 0; i < COUNT_OF(forecasts); i++)
        kinds_include(&kinds, &forecasts[i].variant);
    int representatives[KINDS_MAX];
    kinds_represent(&kinds, forecasts, COUNT_OF(forecasts), representatives);
    assert_int_equal(kinds.count, 2);
    assert_memory_equal(representatives, ((int[]){2, 1, -1}), 3 * sizeof(int));
}

static void assert_promotes(int pick, const double expected[4])
{
    struct forecast forecasts[] = {{csr_plain, .seconds = 10},
                                   {variant_called("ell/portable"), .seconds = 4},
                                   {variant_called("hyb/portable"), .seconds = 5},
                                   {variant_called("coo/portable"), .seconds = 20}};
    forecasts_promote(forecasts, 4, pick);
    for (int i = 0; i < 4; i++) {
        assert_float_equal(forecasts[i].seconds, expected[i], 0.03);
        assert_true(i == pick || forecasts[i].seconds > forecasts[pick].seconds);
    }
    assert_true(forecasts[0].seconds == 10);
}

static void a_pick_leads_and_the_baseline_stays(void **state)
{
    (void)state;
    assert_promotes(0, (double[]){10, 10, 10, 20});
    assert_promotes(1, (double[]){10, 4, 5, 20});
    assert_promotes(2, (double[]){10, 5, 5, 20});
    assert_promotes(3, (double[]){10, 10, 10, 10});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(classifiers_find_the_rule, open_bench, close_bench),
        cmocka_unit_test_setup_teardown(bottleneck_tree_agrees_with_the_bounds, open_bench, close_bench),
        cmocka_unit_test_setup_teardown(forest_learns_when_rcm_pays, open_bench, close_bench),
        cmocka_unit_test_setup_teardown(wise_breaks_ties_by_set_up, open_bench, close_bench),
        cmocka_unit_test(wise_classes_are_the_papers),
        cmocka_unit_test(the_cost_model_picks_within_a_kind),
        cmocka_unit_test(a_pick_leads_and_the_baseline_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
