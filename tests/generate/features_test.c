/* Matrices and tensors from features have those features. */
#include "profiler/matrices/generate/generate.h"
#include "tests/generate/made.h"

#include <omp.h>
#include <string.h>

static void expect_features(struct recipe recipe)
{
    const double *of = recipe.of;
    struct facts facts = facts_from(recipe);
    bool symmetric = recipe_symmetry(&recipe) == SYMMETRY_VALUES;
    int64_t nnz = llround(of[P_DENSITY] * (double)(facts.rows * facts.cols));
    assert_true(facts.rows == of[P_ROWS] && facts.cols == recipe_cols(&recipe));
    assert_in_range(facts.nnz, nnz - symmetric, nnz);
    assert_float_equal(facts.variation, of[P_VARIATION],
                       symmetric ? 0.02 + 0.05 * of[P_VARIATION] : 0.011 * of[P_VARIATION]);
    assert_true(isnan(of[P_BANDWIDTH]) || facts.bandwidth == of[P_BANDWIDTH]);
    assert_true(isnan(of[P_PROFILE]) || facts.profile == of[P_PROFILE]);
    assert_int_equal(facts.symmetric_values, symmetric);
    assert_int_equal(facts.dominant, of[P_DOMINANT] != 0 || of[P_DEFINITE] != 0);
    assert_true(of[P_DIAGONAL] != DIAGONAL_EMPTY || facts.on_diagonal == 0);
}

static void matrices_have_the_features_asked_for(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "cols=500 density=0.02",
        "cols=9000 diagonal=full",
        "bandwidth=300",
        "bandwidth=300 dominant=1",
        "diagonal=empty",
        "symmetry=values",
        "symmetry=values bandwidth=400 diagonal=empty",
        "symmetry=values profile=600000",
        "definite=1 bandwidth=500 profile=700000",
    };
    static const double variations[] = {0.15, 0.5, 1, 1.5};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t v = 0; v < COUNT_OF(variations); v++)
            expect_features(
                recipe_from("features rows=3000 density=0.004 variation=%g %s", variations[v], cases[i]));
    expect_features(recipe_from("features rows=1000 density=0.01 variation=0 bandwidth=50"));
    expect_features(recipe_from("features rows=1000 density=0.02 variation=0 symmetry=values"));
    expect_features(recipe_from("features rows=50 density=1 variation=0"));
    expect_features(recipe_from("features rows=50 density=1 variation=0 symmetry=values"));
}

static void columns_are_drawn_evenly(void **state)
{
    (void)state;
    for (int cols = 10; cols <= 100; cols *= 10) {
        struct csr a = made(
            recipe_from("features rows=%d cols=%d density=%g variation=0", 1000 * cols, cols, 3.0 / cols));
        double counts[100] = {0};
        for (int64_t k = 0; k < a.nnz; k++)
            counts[csr_col(&a, k)]++;
        for (int col = 0; col < cols; col++)
            assert_near(counts[col], 3000, 0.08);
        generated_free(&a);
    }
}

static void features_that_conflict_are_refused(void **state)
{
    (void)state;
    expect_refusal("features rows=100 density=0.1 bandwidth=1", "--density is from 0.0001 to 0.0298");
    expect_refusal("features rows=100 density=0.001 dominant=1", "--density is from 0.01 to 1");
    expect_refusal("features rows=100 density=0.9 variation=2", "--variation 2 is out of reach");
    expect_refusal("features rows=100 bandwidth=100", "--bandwidth needs");
    expect_refusal("features rows=100 cols=50 bandwidth=5", "--bandwidth needs");
    expect_refusal("features profile=100", "needs a symmetric");
    expect_refusal("features rows=100 symmetry=values bandwidth=2 profile=198", "--profile is from 2 to 197");
}

/* Of the lengths between boundaries, which `through` translates if it is given. */
static double variation_between(const int32_t *boundaries, int64_t count, const int32_t *through)
{
    double sum = 0, squares = 0;
    for (int64_t i = 0; i < count; i++) {
        double length =
            through ? through[boundaries[i + 1]] - through[boundaries[i]] : boundaries[i + 1] - boundaries[i];
        sum += length;
        squares += length * length;
    }
    return sqrt(fmax(0, squares * (double)count / (sum * sum) - 1));
}

static void expect_valid(const struct pattern *pattern)
{
    expect_well_formed(&(struct csr){.rows = pattern->rows,
                                     .cols = pattern->cols,
                                     .nnz = pattern_entries(pattern),
                                     .row_ptr = pattern->row_ptr,
                                     .col_idx = pattern->col_idx});
}

static void tensors_have_the_features_asked_for(void **state)
{
    (void)state;
    static const double variations[][2] = {{0, 0}, {0, 1}, {0.5, 0.3}, {1.5, 1.5}};
    for (size_t i = 0; i < COUNT_OF(variations); i++) {
        struct recipe recipe =
            recipe_from("tensor rows=200 cols=1000 depth=500 density=0.0005 fibre-density=0.05 "
                        "variation=%g fibre-variation=%g",
                        variations[i][0], variations[i][1]);
        struct tensor tensor;
        assert_true(generate_tensor(&tensor, &recipe, NULL));
        const struct pattern *fibres = &tensor.fibres, *entries = &tensor.entries;
        expect_valid(fibres);
        expect_valid(entries);
        assert_true(fibres->rows == 200 && fibres->cols == 1000 && entries->cols == 500);
        assert_int_equal(pattern_entries(fibres), 10000);
        assert_int_equal(pattern_entries(entries), 50000);
        for (int64_t fibre = 0; fibre < entries->rows; fibre++)
            assert_true(entries->row_ptr[fibre] < entries->row_ptr[fibre + 1]);
        assert_near(variation_between(fibres->row_ptr, fibres->rows, entries->row_ptr), variations[i][0],
                    0.011);
        assert_near(variation_between(entries->row_ptr, entries->rows, NULL), variations[i][1], 0.011);
        tensor_free(&tensor);
    }
}

static void tensors_that_cannot_be_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"tensor density=0", "without an entry"},
        {"tensor density=0.001", "--fibre-density is from 0.001 to 0.1"},
        {"tensor fibre-density=0.001", "--fibre-density is from 0.01 to 1"},
        {"tensor fibre-density=1", "with these slices"},
        {"tensor variation=50", "--variation 50 is out of reach"},
        {"tensor fibre-variation=50", "--fibre-variation 50 is out of reach"},
        {"tensor definite=1", "no option --definite"},
        {"tensor rows=1e9 depth=1e9 density=1", "the limit is"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct recipe recipe = recipe_from("%s", cases[i][0]);
        struct tensor tensor;
        struct error error = {0};
        if (generate_tensor(&tensor, &recipe, &error) || !strstr(error.message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_have_the_features_asked_for),
        cmocka_unit_test(columns_are_drawn_evenly),
        cmocka_unit_test(features_that_conflict_are_refused),
        cmocka_unit_test(tensors_have_the_features_asked_for),
        cmocka_unit_test(tensors_that_cannot_be_are_refused),
    };
    omp_set_num_threads(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
