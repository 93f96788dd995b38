/* The quick ways of writing JSON and of predicting give exactly what the plain ones do. */
#include "profiler/json/text.h"
#include "profiler/learn/correction/boost_index.h"
#include "profiler/matrices/generate/random.h"
#include "tests/daemon/example.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Takes over the document. */
static void assert_written_alike(json_t *json)
{
    for (int indented = 0; indented < 2; indented++) {
        char *ours = json_to_text(json, indented);
        char *theirs = json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9) |
                                            (indented ? JSON_INDENT(2) : JSON_COMPACT));
        assert_non_null(ours);
        assert_string_equal(ours, theirs);
        free(ours);
        free(theirs);
    }
    json_decref(json);
}

static void documents(void **state)
{
    (void)state;
    assert_written_alike(
        json_loads("{\"a\\n\": [[], {}, [1, {\"b\": null}], true, false, -9223372036854775808, 0],"
                   "\"\": \"\\u0000\\u001f\\b\\f\\r\\t\\\"\\\\/\\u007f\\u00e9\", \"z\": -0.0}",
                   JSON_ALLOW_NUL, NULL));
    assert_null(json_to_text(NULL, true));
}

static void numbers(void **state)
{
    (void)state;
    uint64_t seed = 1;
    json_t *all = json_pack("[f, f, f]", 0.0, 0x1p-1074, 0x1.fffffffffffffp1023);
    for (int exponent = -30; exponent <= 12; exponent++)
        for (int i = 0; i < 400; i++) {
            double digits[] = {1e8, 1e9 - 0.5, 1e8 + random_below(&seed, 900000000) + 0.5,
                               1e6 * random_below(&seed, 1000), -1e-10 * (double)random_bits(&seed)};
            double value = digits[i % 5] * pow(10, exponent - 8);
            json_array_append_new(all, json_real(i % 3 ? nextafter(value, i % 2 ? 0 : INFINITY) : value));
        }
    assert_written_alike(all);
}

static void predictions(void **state)
{
    (void)state;
    enum { TREES = 40, ROWS = 300, VALUES = 12 };
    static struct boosted_tree trees[TREES];
    static struct inputs rows[ROWS];
    uint64_t seed = 2;
    for (int tree = 0; tree < TREES; tree++) {
        for (int node = 0; node < BOOST_SPLITS; node++) {
            trees[tree].splits[node].input = random_below(&seed, INPUTS_MAX);
            trees[tree].splits[node].threshold = node % 9 == 8 ? UINT16_MAX : random_below(&seed, VALUES);
        }
        for (int node = 0; node < BOOST_NODES; node++)
            trees[tree].values[node] = 1e-3F * (float)random_below(&seed, 1000);
    }
    for (int row = 0; row < ROWS; row++)
        for (int input = 0; input < INPUTS_MAX; input++)
            rows[row].values[input] = input % 4 == 0 ? input % VALUES : random_below(&seed, VALUES + 1);
    for (int count = 0; count <= ROWS; count++) {
        struct ensemble ensemble = {count % (TREES + 1), trees};
        struct boost_index *index = boost_index_create(&ensemble);
        assert_non_null(index);
        float walked[ROWS], indexed[ROWS];
        ensemble_predict(&ensemble, rows, count, walked);
        boost_index_predict(index, &ensemble, rows, count, indexed);
        assert_memory_equal(walked, indexed, count * sizeof *walked);
        free(index);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(documents),
        cmocka_unit_test(numbers),
        cmocka_unit_test(predictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
