/* Metrics worked by hand, and the folds. */
#include "profiler/learn/evaluation/evaluation.h"
#include "profiler/learn/evaluation/validation.h"
#include "tests/learn/planted.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void set_runs(struct sample *sample, int64_t nnz, int trials_choice,
                     const double first[PLANTED_TIMINGS], const double second[PLANTED_TIMINGS])
{
    sample->request.traits.nnz = nnz;
    sample->trials_choice = trials_choice;
    sample->second_seconds = calloc(PLANTED_TIMINGS, sizeof(double));
    assert_non_null(sample->second_seconds);
    for (int i = 0; i < PLANTED_TIMINGS; i++) {
        sample->timings[i].seconds = first[i];
        sample->second_seconds[i] = second[i];
    }
}

static void score_all(struct evaluation *evaluation, const struct dataset *dataset)
{
    assert_true(evaluation_open(evaluation, dataset, NULL));
    for (int i = 0; i < dataset->count; i++)
        evaluation_score(evaluation, i, &(struct selector_set){0}, NULL);
}

static double number_at(const json_t *json, const char *outer, const char *inner)
{
    return json_number_value(json_object_get(json_object_get(json, outer), inner));
}

static void one_run_chooses_and_the_other_scores(void **state)
{
    (void)state;
    struct dataset dataset = planted_dataset(3, 1);
    /* Trials are right; pick another SELL, at 8 against 6; and pick blocks, which in the second run is
     * faster.
     */
    set_runs(&dataset.samples[0], 60000, PLANTED_SELL, (double[]){8, 9, 4, 9, 9}, (double[]){8, 9, 4, 9, 9});
    set_runs(&dataset.samples[1], 10000, PLANTED_RCM, (double[]){8, 9, 5, 9, 7}, (double[]){8, 9, 6, 9, 8});
    set_runs(&dataset.samples[2], 30000, PLANTED_BLOCK, (double[]){8, 9, 2, 3, 9}, (double[]){8, 9, 4, 2, 9});
    struct evaluation evaluation;
    score_all(&evaluation, &dataset);

    struct metrics trials = evaluation_metrics(&evaluation, ROW_TRIALS);
    assert_float_equal(trials.accuracy, 1.0 / 3, 1e-6);
    assert_float_equal(trials.workload_accuracy, 0.6, 1e-6);
    assert_float_equal(trials.format_accuracy, 2.0 / 3, 1e-6);
    assert_float_equal(trials.average_loss, 0.25 / 3, 1e-6);
    assert_float_equal(trials.worst_loss, 0.25, 1e-6);
    assert_float_equal(trials.speedup, 2, 1e-6);
    assert_true(isnan(trials.speedup_error) && isnan(trials.coverage));
    struct metrics csr = evaluation_metrics(&evaluation, SELECTOR_CSR);
    assert_float_equal(csr.average_loss, (0.5 + 0.25 + 0.5) / 3, 1e-6);
    assert_true(csr.speedup == 1 && csr.accuracy == 0);
    struct metrics best = evaluation_metrics(&evaluation, ROW_BEST);
    assert_true(best.accuracy == 1 && best.average_loss == 0);

    json_t *json = evaluation_to_json(&evaluation, SELECTOR_CSR);
    assert_float_equal(number_at(json, "noise", "average_loss"), 0.5 / 3, 1e-6);
    assert_float_equal(number_at(json, "noise", "speedup_error"), 0.2, 1e-6);
    /* CSR, the cost model, the bounds, trials and the best: what was not fitted has no row. */
    assert_int_equal(json_array_size(json_object_get(json, "selectors")), 5);
    const json_t *confusion = json_object_get(json, "confusion");
    for (size_t i = 0; i < json_array_size(json_object_get(confusion, "formats")); i++) {
        const char *format = json_string_value(json_array_get(json_object_get(confusion, "formats"), i));
        const json_t *picked_csr = json_array_get(json_array_get(json_object_get(confusion, "counts"), i), 0);
        assert_int_equal(json_integer_value(picked_csr), strcmp(format, "sell") == 0 ? 3 : 0);
    }
    json_decref(json);
    evaluation_close(&evaluation);
    dataset_free(&dataset);
}

/* Every kernel but the baseline takes its estimate times a factor, which is then the error of its speedup. */
static void errors_are_relative_to_what_was_measured(void **state)
{
    (void)state;
    static const double factors[] = {1.1, 0.8, 1.5};
    struct dataset dataset = planted_dataset(3, 1);
    for (int i = 0; i < dataset.count; i++) {
        struct sample *sample = &dataset.samples[i];
        struct forecast forecasts[PLANTED_TIMINGS];
        sample->request.traits.row_changes = 1; /* so that the cost model leaves the baseline */
        sample->request.traits.padding_sorted = 1;
        sample->request.share.isas = ~0U;
        sample->timings[PLANTED_SELL].variant = variant_called("sell/c8/s512/i16/f32/avx512");
        sample_forecasts(sample, forecasts);
        for (int k = 0; k < PLANTED_TIMINGS; k++) {
            sample->timings[k].seconds = forecasts[k].seconds * (k == 0 ? 1 : factors[i]);
            sample->timings[k].setup_seconds = forecasts[k].setup_seconds * 2;
        }
    }
    struct evaluation evaluation;
    score_all(&evaluation, &dataset);
    struct metrics metrics = evaluation_metrics(&evaluation, SELECTOR_COST);
    assert_float_equal(metrics.speedup_error, 0.2, 1e-6);
    assert_float_equal(metrics.candidates_error, 0.2, 1e-6);
    assert_float_equal(metrics.setup_error, 0.5, 1e-6);
    assert_float_equal(metrics.coverage, 2.0 / 3, 1e-6);
    evaluation_close(&evaluation);
    dataset_free(&dataset);
}

/* The daemon does not rank them, so a model that it serves gets no credit for them. */
static void a_published_kernel_can_be_the_best_but_is_never_advised(void **state)
{
    (void)state;
    struct dataset dataset = planted_dataset(1, 1);
    struct sample *sample = dataset.samples;
    sample->timings[PLANTED_RCM].variant = variant_called("coo/portable");
    sample->timings[PLANTED_RCM].seconds /= 100;
    struct forecast forecasts[PLANTED_TIMINGS];
    sample_forecasts(sample, forecasts);
    forecasts[PLANTED_RCM].seconds /= 10000;
    forecasts[PLANTED_SELL].seconds /= 100;
    assert_int_equal(sample_advised(sample, forecasts), PLANTED_SELL);
    struct evaluation evaluation;
    score_all(&evaluation, &dataset);
    assert_int_equal(evaluation.results[0][ROW_BEST].pick, PLANTED_RCM);
    assert_true(evaluation.results[0][SELECTOR_COST].loss > 0.9);
    evaluation_close(&evaluation);
    dataset_free(&dataset);
}

static void loss_decides_and_then_error(void **state)
{
    (void)state;
    struct metrics sharp = {.average_loss = 0.0305, .candidates_error = 0.05};
    struct metrics vague = {.average_loss = 0.03, .candidates_error = 0.3};
    assert_true(metrics_beat(&sharp, &vague) && !metrics_beat(&vague, &sharp) &&
                !metrics_beat(&sharp, &sharp));
    sharp.average_loss = 0.04;
    assert_true(!metrics_beat(&sharp, &vague) && metrics_beat(&vague, &sharp));
}

static void folds_share_no_family_or_matrix(void **state)
{
    (void)state;
    struct dataset dataset = planted_dataset(10 * PLANTED_FAMILIES, 1);
    dataset.samples[11].request.fingerprint = dataset.samples[0].request.fingerprint;
    struct arena arena = {0};
    struct folds folds;
    assert_true(folds_split(&folds, &dataset, FOLDS_MAX, &arena));
    assert_int_equal(folds.count, FOLDS_MAX);
    assert_int_equal(folds.families, PLANTED_FAMILIES - 1);
    assert_int_equal(folds.of_samples[11], folds.of_samples[0]);
    int sizes[FOLDS_MAX] = {0};
    for (int i = 0; i < dataset.count; i++) {
        assert_int_equal(folds.of_samples[i], folds.of_samples[i % PLANTED_FAMILIES]);
        sizes[folds.of_samples[i]]++;
    }
    assert_memory_equal(sizes, ((int[]){20, 20, 10, 10}), sizeof sizes);
    arena_release(&arena);
    dataset_free(&dataset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_run_chooses_and_the_other_scores),
        cmocka_unit_test(errors_are_relative_to_what_was_measured),
        cmocka_unit_test(a_published_kernel_can_be_the_best_but_is_never_advised),
        cmocka_unit_test(loss_decides_and_then_error),
        cmocka_unit_test(folds_share_no_family_or_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
