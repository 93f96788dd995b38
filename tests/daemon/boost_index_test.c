/* Predicting through the index gives exactly what walking the trees does. */
#include "profiler/learn/correction/boost_index.h"
#include "profiler/matrices/generate/random.h"
#include "tests/daemon/example.h"

#include <stdlib.h>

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
        cmocka_unit_test(predictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
