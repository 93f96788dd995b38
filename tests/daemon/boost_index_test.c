/* Predicting through the index gives exactly what walking the trees does. */
#include "profiler/learn/correction/boost.h"
#include "profiler/matrices/generate/random.h"
#include "tests/daemon/example.h"

static float walk(const struct ensemble *ensemble, const struct inputs *row)
{
    float sum = 0;
    for (const struct boosted_tree *tree = ensemble->trees; tree < ensemble->trees + ensemble->count;
         tree++) {
        int node = 0;
        while (node < BOOST_SPLITS)
            node = 2 * node + 1 + (row->values[tree->splits[node].input] > tree->splits[node].threshold);
        sum += tree->values[node];
    }
    return sum;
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
        struct ensemble ensemble = {count % (TREES + 1), trees, NULL};
        struct arena arena = {.small_pages = true};
        assert_true(ensemble_index(&ensemble, &arena));
        ensemble.count /= 1 + count % 2; /* as when a prior gives up its last trees */
        float walked[ROWS], indexed[ROWS];
        for (int row = 0; row < count; row++)
            walked[row] = walk(&ensemble, &rows[row]);
        assert_true(ensemble_predict(&ensemble, rows, count, indexed));
        assert_memory_equal(walked, indexed, count * sizeof *walked);
        arena_release(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(predictions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
