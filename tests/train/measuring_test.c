/* Results are checked before they are timed, a busy node yields nothing, and samples survive being stored. */
#include "kernels/families/csr/csr_format.h"
#include "profiler/core/features/features.h"
#include "profiler/learn/train/sampling.h"
#include "profiler/matrices/generate/corpus.h"
#include "tests/train/planted.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct sampling small_sampling(void)
{
    struct sampling sampling = {.memory_bytes = 256 << 20, .seed = 7, .seconds = 1};
    machine_assume(&sampling.machine);
    share_detect(&sampling.share, 1);
    return sampling;
}

static void a_product_that_is_slightly_wrong_is_caught(void **state)
{
    (void)state;
    double values[] = {1, 2, 3};
    struct csr a = {2, 2, 3, (int32_t[]){0, 2, 3}, (int32_t[]){0, 1, 1}, .values = values};
    struct request request = {.share.isas = isa_detect()};
    features_assume(&request.traits, 2, 2, 3, VALUE_F64);
    struct problem problem = request_problem(&request, 1);
    struct variant baseline = csr_plain;
    struct kernel *kernel = kernel_create(&a, &baseline, &problem, NULL, NULL);
    struct workbench workbench;
    struct error error;
    assert_true(workbench_open(&workbench, &a, &problem, NULL));
    assert_true(workbench_check(&workbench, kernel, &baseline, &error));
    values[2] += 1e-13;
    assert_false(workbench_check(&workbench, kernel, &baseline, &error));
    assert_non_null(strstr(error.message, "csr/plain gave a wrong result"));
    values[2] = NAN;
    assert_false(workbench_check(&workbench, kernel, &baseline, &error));
    kernel_destroy(kernel);
    arena_release(&workbench.memory);
}

/* On a machine of this many CPUs, no real load is much. */
enum { NEVER_BUSY_CPUS = 1 << 20 };

static int published_kernels_in(const struct sample *sample)
{
    struct problem problem = request_problem(&sample->request, sample->request.share.threads);
    struct variant candidates[CANDIDATES_MAX];
    int first = registry_contenders(&problem, candidates), end = registry_candidates(&problem, candidates),
        count = 0;
    for (int i = 0; i < sample->count; i++)
        for (int published = first; published < end; published++)
            count += variant_equal(&sample->timings[i].variant, &candidates[published]);
    return count;
}

static void an_evaluation_has_every_candidate_twice_and_a_plan(void **state)
{
    (void)state;
    struct sampling sampling = small_sampling();
    sampling.machine.cpus = NEVER_BUSY_CPUS;
    struct corpus_matrix matrix;
    struct sample sample;
    assert_true(corpus_generate(&matrix, 1, 0, 5000, NULL));
    assert_int_equal(sample_matrix(&sampling, &matrix.a, "mine", true, &sample, NULL), MEASURED);
    assert_string_equal(sample.name, "mine");
    assert_true(sample.count > 20 && sample.bounds.csr > 0);
    assert_true(published_kernels_in(&sample) > 10 && !isnan(sample.request.traits.statistics.density));
    assert_in_range(sample.trials_choice, 0, sample.count - 1);
    for (int i = 0; i < sample.count; i++)
        assert_true(sample.timings[i].seconds > 0 && sample.second_seconds[i] > 0);

    sample.machine.cpus = 2;
    json_t *json = sample_to_json(&sample);
    struct sample copy;
    assert_true(sample_from_json(json, &copy, NULL));
    json_t *again = sample_to_json(&copy);
    assert_true(json_equal(json, again));
    json_decref(again);
    json_decref(json);
    sample_free(&copy);
    sample_free(&sample);
    generated_free(&matrix.a);
}

static void an_index_always_gives_the_same_matrix(void **state)
{
    (void)state;
    struct sampling sampling = small_sampling();
    sampling.machine.cpus = NEVER_BUSY_CPUS;
    uint64_t fingerprints[3];
    for (int i = 0; i < 3; i++) {
        struct sample sample;
        assert_int_equal(sample_generated(&sampling, i / 2, &sample, NULL), MEASURED);
        fingerprints[i] = sample.request.fingerprint;
        sample_free(&sample);
    }
    assert_int_equal(fingerprints[0], fingerprints[1]);
    assert_int_not_equal(fingerprints[0], fingerprints[2]);
}

static void training_times_published_kernels_too(void **state)
{
    (void)state;
    struct sampling sampling = small_sampling();
    sampling.machine.cpus = NEVER_BUSY_CPUS;
    sampling.seconds = 1e6; /* so that no deadline cuts the list short */
    struct corpus_matrix matrix;
    struct sample sample;
    assert_true(corpus_generate(&matrix, 1, 0, 5000, NULL));
    assert_int_equal(sample_matrix(&sampling, &matrix.a, "mine", false, &sample, NULL), MEASURED);
    assert_true(published_kernels_in(&sample) > 0 && !isnan(sample.request.traits.statistics.density));
    sample_free(&sample);
    generated_free(&matrix.a);
}

static void timings_on_a_busy_node_are_dropped(void **state)
{
    (void)state;
    pid_t spinner = fork();
    assert_true(spinner >= 0);
    if (spinner == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (;;)
            getppid();
    }
    struct sampling sampling = small_sampling();
    sampling.machine.cpus = 1;
    struct corpus_matrix matrix;
    struct sample sample;
    struct error error;
    assert_true(corpus_generate(&matrix, 1, 0, 5000, NULL));
    enum measured outcome = sample_matrix(&sampling, &matrix.a, "mine", true, &sample, &error);
    kill(spinner, SIGKILL);
    waitpid(spinner, NULL, 0);
    generated_free(&matrix.a);
    assert_int_equal(outcome, MEASURED_NOTHING);
    assert_non_null(strstr(error.message, "busy"));
}

static double as_estimated(const struct traits *traits, const struct variant *variant)
{
    (void)traits, (void)variant;
    return 1;
}

static void stale_timings_are_not_learnt_from(void **state)
{
    (void)state;
    struct dataset dataset = planted_dataset(0, 1, as_estimated);
    struct sample copy;
    struct error error;
    dataset.samples->timings[1].revision++;
    json_t *json = sample_to_json(dataset.samples);
    assert_true(sample_from_json(json, &copy, NULL));
    assert_int_equal(copy.count, dataset.samples->count - 1);
    sample_free(&copy);
    json_object_set_new(json, "feature_version", json_integer(FEATURE_VERSION + 1));
    assert_false(sample_from_json(json, &copy, &error));
    assert_int_equal(error.code, ERROR_NOT_APPLICABLE);
    json_decref(json);
    dataset_free(&dataset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_that_is_slightly_wrong_is_caught),
        cmocka_unit_test(an_evaluation_has_every_candidate_twice_and_a_plan),
        cmocka_unit_test(an_index_always_gives_the_same_matrix),
        cmocka_unit_test(training_times_published_kernels_too),
        cmocka_unit_test(timings_on_a_busy_node_are_dropped),

        cmocka_unit_test(stale_timings_are_not_learnt_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
