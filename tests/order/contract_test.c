/* What ordering.h promises of every ordering. */
#include "tests/order/pattern.h"

#include <omp.h>
#include <string.h>

/* Unsorted, with duplicates, empty rows, and low numbers far more popular than high ones. */
static void fill_at_random(struct pattern *pattern, int32_t entries, bool symmetric, uint64_t *seed)
{
    for (int32_t i = 0; i < entries; i++) {
        int32_t row = draw_below(seed, 1 + draw_below(seed, pattern->rows));
        int32_t col = draw_below(seed, 1 + draw_below(seed, 1 + draw_below(seed, pattern->cols)));
        (symmetric ? pattern_link : pattern_add)(pattern, row, col);
    }
}

static void small_patterns_give_permutations(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 600; trial++) {
        int32_t size = trial % 60;
        struct pattern pattern = {.rows = size, .cols = size};
        fill_at_random(&pattern, draw_below(&seed, size * (1 + trial / 60)), draw_below(&seed, 2), &seed);
        for (enum ordering ordering = 0; ordering < ORDER_COUNT; ordering++)
            pattern_order(&pattern, ordering, 2);
        pattern_free(&pattern);
    }
}

static void threads_do_not_matter(void **state)
{
    (void)state;
    static const int teams[] = {2, 3, 8, 64};
    uint64_t seed = 2;
    for (int symmetric = 0; symmetric < 2; symmetric++) {
        struct pattern pattern = {.rows = 17000, .cols = 17000};
        fill_at_random(&pattern, symmetric ? 40000 : 120000, symmetric, &seed);
        for (enum ordering ordering = 0; ordering < ORDER_COUNT; ordering++) {
            const int32_t *alone = pattern_order(&pattern, ordering, 1);
            for (size_t i = 0; i < sizeof teams / sizeof *teams; i++)
                assert_memory_equal(pattern_order(&pattern, ordering, teams[i]), alone,
                                    pattern.rows * sizeof *alone);
        }
        pattern_free(&pattern);
    }
}

/* The parts of a search are then more than its threads. */
static void a_withheld_or_nested_team_does_not_matter(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct pattern pattern = {.rows = 17000, .cols = 17000};
    fill_at_random(&pattern, 60000, false, &seed);
    const int32_t *alone = pattern_order(&pattern, ORDER_RCM, 1);
    size_t bytes = pattern.rows * sizeof *alone;

    int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    const int32_t *withheld = pattern_order(&pattern, ORDER_RCM, 4);
    omp_set_max_active_levels(levels);
    assert_memory_equal(withheld, alone, bytes);

    struct csr a = pattern_csr(&pattern, false, 0);
    int32_t *nested = arena_alloc(&pattern.arena, pattern.rows, sizeof *nested);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0)
        ordering_compute(ORDER_RCM, &a, 4, NULL, nested, NULL);
    assert_memory_equal(nested, alone, bytes);
    pattern_free(&pattern);
}

static void storage_does_not_matter(void **state)
{
    (void)state;
    enum { SIZE = 500 };
    uint64_t seed = 3;
    struct pattern pattern = {.rows = SIZE, .cols = SIZE};
    struct pattern backwards = pattern;
    fill_at_random(&pattern, 6 * SIZE, false, &seed);
    for (int32_t i = pattern.count - 1; i >= 0; i--)
        pattern_add(&backwards, pattern.entries[i].row, pattern.entries[i].col);

    struct csr wide_from_one = pattern_csr(&backwards, true, 1);
    for (enum ordering ordering = 0; ordering < ORDER_COUNT; ordering++) {
        int32_t order[SIZE];
        assert_true(ordering_compute(ordering, &wide_from_one, 1, NULL, order, NULL));
        assert_memory_equal(order, pattern_order(&pattern, ordering, 1), sizeof order);
    }
    pattern_free(&pattern);
    pattern_free(&backwards);
}

static void unsuitable_shapes_are_refused(void **state)
{
    (void)state;
    struct pattern wide = {.rows = 2, .cols = 3};
    struct pattern no_columns = {.rows = 2};
    pattern_add(&wide, 1, 2);
    struct csr a = pattern_csr(&wide, false, 0);
    struct csr huge = {.rows = INT32_MAX + 1LL, .cols = INT32_MAX + 1LL};
    for (enum ordering ordering = 0; ordering < ORDER_COUNT; ordering++) {
        int32_t order[2];
        struct error error = {0};
        assert_false(ordering_compute(ordering, &huge, 1, NULL, order, &error));
        assert_int_equal(error.code, ERROR_NOT_APPLICABLE);
        if (ordering_moves_columns(ordering)) {
            assert_false(ordering_compute(ordering, &a, 1, NULL, order, &error));
            assert_int_equal(error.code, ERROR_NOT_APPLICABLE);
            assert_non_null(strstr(error.message, "not 2 x 3"));
        } else {
            pattern_order(&wide, ordering, 1);
            pattern_order(&no_columns, ordering, 1);
        }
    }
    pattern_free(&wide);
    pattern_free(&no_columns);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    enum { SIZE = 2000 };
    uint64_t seed = 4;
    struct pattern pattern = {.rows = SIZE, .cols = SIZE};
    fill_at_random(&pattern, 10 * SIZE, false, &seed);
    struct csr a = pattern_csr(&pattern, false, 0);
    for (enum ordering ordering = ORDER_NONE + 1; ordering < ORDER_COUNT; ordering++) {
        int32_t order[SIZE];
        struct error error;
        struct budget budget = {.limit_bytes = 1};
        assert_false(ordering_compute(ordering, &a, 2, &budget, order, &error));

        budget.limit_bytes = 1 << 20;
        bool done = false;
        for (int allocations = 0; !done; allocations++) {
            assert_int_equal(error.code, ERROR_NO_MEMORY);
            assert_in_range(allocations, 0, 100);
            arena_fail_after(allocations);
            done = ordering_compute(ordering, &a, 2, &budget, order, &error);
            arena_fail_after(-1);
            assert_int_equal(budget.used_bytes, 0);
        }
        assert_memory_equal(order, pattern_order(&pattern, ordering, 2), sizeof order);
    }
    pattern_free(&pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_patterns_give_permutations),
        cmocka_unit_test(threads_do_not_matter),
        cmocka_unit_test(storage_does_not_matter),
        cmocka_unit_test(unsuitable_shapes_are_refused),
        cmocka_unit_test(a_withheld_or_nested_team_does_not_matter),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
