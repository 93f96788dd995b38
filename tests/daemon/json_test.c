/* What is written can be read back, and what is damaged is refused or harmless. */
#include "kernels/base/numbers.h"
#include "profiler/core/features/features.h"
#include "profiler/json/advice.h"
#include "profiler/json/fields.h"
#include "profiler/json/machine.h"
#include "profiler/json/request.h"
#include "profiler/json/timings.h"
#include "tests/daemon/example.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct error error;

static void assert_same_and_release(json_t *a, json_t *b)
{
    assert_true(json_equal(a, b));
    json_decref(a);
    json_decref(b);
}

static void request_survives(void **state)
{
    (void)state;
    struct request sent = example_request(), received = {0};
    sent.reproducible = true;
    for (size_t i = 0; i < feature_count; i++)
        feature_set(&sent.traits, &feature_table[i], 1.0 / (3 + i));
    json_t *json = request_to_json(&sent);
    assert_true(request_from_json(json, &received, &error));
    assert_true(received.fingerprint == sent.fingerprint && received.reproducible);
    for (size_t i = 0; i < feature_count; i++)
        assert_true(feature_get(&received.traits, &feature_table[i]) == 1.0 / (3 + i));
    assert_same_and_release(json, request_to_json(&received));
}

static void each_feature_is_assumed_or_checked(void **state)
{
    (void)state;
    struct request sent = example_request(), received = {0};
    json_t *json = request_to_json(&sent), *features = json_object_get(json, "features");
    for (const struct feature *feature = feature_table; feature < feature_table + feature_count; feature++) {
        json_object_set_new(features, feature->name, json_real(-0.5));
        assert_false(request_from_json(json, &received, &error));
        assert_non_null(strstr(error.message, feature->name));
        json_object_del(features, feature->name);
        assert_true(request_from_json(json, &received, &error));
        double assumed = feature_get(&sent.traits, feature), found = feature_get(&received.traits, feature);
        assert_true(found == assumed || (isnan(found) && isnan(assumed)));
    }
    json_decref(json);
}

static json_t *example_advice(const struct request *request)
{
    struct machine machine;
    struct advice advice;
    machine_assume(&machine);
    advice_rank(request, &machine, NULL, NULL, 0, &advice);
    assert_true(advice.count > 2);
    return advice_to_json(request, &advice, "node", ALTERNATIVES_MAX, false);
}

static void advice_survives(void **state)
{
    (void)state;
    struct request request = example_request();
    json_t *json = example_advice(&request);
    struct advice advice;
    assert_true(advice_from_json(json, &request, &advice, &error));
    assert_same_and_release(json, advice_to_json(&request, &advice, "node", ALTERNATIVES_MAX, false));
}

/* Callers may send features that no matrix has. The answer must still be made of numbers. */
static void any_valid_features_give_finite_advice(void **state)
{
    (void)state;
    static const double scales[] = {0, 1e-300, 1e-9, 0.5, 1};
    unsigned short seed[3] = {1, 2, 3};
    struct machine machine;
    machine_assume(&machine);
    for (int round = 0; round < 1000; round++) {
        struct request request = example_request();
        int64_t sizes[3];
        for (int i = 0; i < 3; i++)
            sizes[i] = INT64_C(1) << nrand48(seed) % 41;
        features_assume(&request.traits, sizes[0], sizes[1], sizes[2] - 1, round % VALUE_TYPE_COUNT);
        for (const struct feature *feature = feature_table; feature < feature_table + feature_count;
             feature++)
            if (nrand48(seed) % 2)
                feature_set(&request.traits, feature,
                            feature->maximum * scales[nrand48(seed) % COUNT_OF(scales)]);
        struct advice advice;
        advice_rank(&request, &machine, NULL, NULL, 0, &advice);
        assert_in_range(advice.count, 1, CHOICES_MAX);
        for (const struct choice *choice = advice.choices; choice < advice.choices + advice.count; choice++)
            if (!isfinite(choice->speedup_interval[1] + choice->predicted_seconds + choice->setup_seconds) ||
                choice->predicted_seconds <= 0 || choice->setup_seconds < 0 || choice->extra_bytes < 0)
                fail_msg("round %d: %s takes %g s, after %g s and %lld bytes", round,
                         variant_format(&choice->variant), choice->predicted_seconds, choice->setup_seconds,
                         (long long)choice->extra_bytes);
        json_decref(advice_to_json(&request, &advice, "node", ALTERNATIVES_MAX, false));
    }
}

static void unknown_and_repeated_kernels_are_skipped(void **state)
{
    (void)state;
    struct request request = example_request();
    json_t *json = example_advice(&request), *others = json_object_get(json, "alternatives");
    size_t count = json_array_size(others);
    json_object_set_new(json_object_get(json, "recommendation"), "kernel", json_string("novel/x9"));
    json_array_insert(others, 0, json_array_get(others, 0));
    struct advice advice;
    assert_true(advice_from_json(json, &request, &advice, &error));
    assert_int_equal(advice.count, count);
    json_array_clear(others);
    assert_false(advice_from_json(json, &request, &advice, &error));
    json_decref(json);
}

static void absurd_advice_is_refused(void **state)
{
    (void)state;
    static const char *const faults[] = {
        "{\"threads\": 0}",
        "{\"threads\": 5}",
        "{\"threads\": 4294967297}",
        "{\"kernel\": 7}",
        "{\"predicted_seconds\": -1}",
        "{\"predicted_speedup\": 1e300}",
        "{\"setup_seconds\": null}",
        "{\"speedup_interval\": [2, 1]}",
        "{\"speedup_interval\": [1]}",
        "{\"extra_bytes\": -1}",
        "{\"source\": \"rumour\"}",
        "{\"break_even_calls\": -1}",
    };
    struct request request = example_request();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        json_t *json = example_advice(&request);
        json_t *choice = json_object_get(json, "recommendation");
        assert_int_equal(json_object_update_new(choice, json_loads(faults[i], 0, NULL)), 0);
        struct advice advice;
        if (advice_from_json(json, &request, &advice, &error))
            fail_msg("accepted %s", faults[i]);
        json_decref(json);
    }
}

static void timings_survive(void **state)
{
    (void)state;
    struct request request = example_request();
    struct timing sent[] = {example_timing(1, 1.0 / 3), example_timing(4, 2e-9)}, received[TIMINGS_MAX];
    json_t *json = timings_to_json(&request, sent, 2);
    int count = 0;
    assert_true(timings_from_json(json, &request, received, &count, &error));
    assert_same_and_release(json, timings_to_json(&request, received, count));
}

static void machine_survives(void **state)
{
    (void)state;
    struct machine sent, received;
    machine_assume(&sent);
    json_t *json = machine_to_json(&sent);
    assert_true(machine_from_json(json, &received, &error));
    assert_same_and_release(json, machine_to_json(&received));
}

static void any_bytes_become_text(void **state)
{
    (void)state;
    assert_same_and_release(text_to_json("caf\xc3\xa9"), json_string("caf\xc3\xa9"));
    assert_same_and_release(text_to_json("caf\xe9"), json_string("caf?"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(request_survives),
        cmocka_unit_test(each_feature_is_assumed_or_checked),
        cmocka_unit_test(advice_survives),
        cmocka_unit_test(any_valid_features_give_finite_advice),
        cmocka_unit_test(unknown_and_repeated_kernels_are_skipped),
        cmocka_unit_test(absurd_advice_is_refused),
        cmocka_unit_test(timings_survive),
        cmocka_unit_test(machine_survives),
        cmocka_unit_test(any_bytes_become_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
