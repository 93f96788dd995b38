/* spmv_plan_improve: when a plan converts, and what it keeps. */
#include "tests/library/scenario.h"

#include "kernels/base/arena.h"
#include "tests/library/meter.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_DUE = 16, SECOND_DUE = 256 };

/* Any processor has a much better kernel for it than those on the caller's arrays. */
static struct fixture stencil(void)
{
    return fixture_create("large stencil", CLASS_PER_DIAGONAL);
}

#define UNCOUNTED(...) OPTIONS(.expected_calls = 1, .effort = SPMV_EFFORT_PREDICT, __VA_ARGS__)

static bool is_tuned(const spmv_plan *plan)
{
    return !strstr(info_of(plan).reason, "Too few calls");
}

static void improve(spmv_plan *plan)
{
    assert_int_equal(spmv_plan_improve(plan), SPMV_OK);
}

/* Only to be counted, for a matrix of any type with at most SIDE rows and columns. */
static void make_products(const spmv_plan *plan, spmv_operation operation, int count)
{
    enum { SIDE = 1 << 17 };
    static double _Complex x[SIDE], y[SIDE];
    const double _Complex zero = 0;
    _Alignas(double) const float alpha[4] = {2, 2}; /* a moderate number in every type */
    for (int i = 0; i < count; i++)
        assert_int_equal(spmv_apply(plan, operation, alpha, x, &zero, y), SPMV_OK);
}

/* Checks each product, and improves after it. */
static void run(spmv_plan *plan, const struct csr *a, int products)
{
    struct oracle oracle = oracle_create(a, -1.3F, 0.7F, 1);
    oracle_solve(&oracle);
    for (int i = 0; i < products; i++) {
        assert_agrees(plan, &oracle);
        improve(plan);
    }
    oracle_free(&oracle);
}

static void a_plan_converts_at_the_same_count_whatever_the_effort_and_threads(void **state)
{
    (void)state;
    struct fixture f = stencil();
    for (int i = 0; i < 4; i++) {
        spmv_plan *plan =
            plan_with(&f.matrix, OPTIONS(.expected_calls = 1, .effort = i % 2, .threads = 1 + i / 2));
        run(plan, &f.sealed.csr, FIRST_DUE - 1);
        spmv_plan_info before = info_of(plan);
        assert_true(!is_tuned(plan) && strncmp(before.kernel, "csr/", 4) == 0 && before.extra_bytes < 4096);
        run(plan, &f.sealed.csr, 1);
        spmv_plan_info after = info_of(plan);
        assert_true(is_tuned(plan) && strncmp(after.kernel, "csr/", 4) != 0 && after.predicted_speedup > 1);
        assert_string_equal(after.kernel, spmv_plan_kernel(plan));
        run(plan, &f.sealed.csr, i == 0 ? SECOND_DUE : 1);
        spmv_plan_destroy(plan);
    }
    fixture_free(&f);
}

static void it_allocates_only_when_due_and_products_never_do(void **state)
{
    (void)state;
    struct fixture f = stencil();
    spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED(.threads = 1));
    for (int product = 1; product <= SECOND_DUE + 2; product++) {
        double setup_seconds = info_of(plan).setup_seconds;
        meter_reset();
        make_products(plan, SPMV_FORWARD, 1);
        assert_int_equal(meter_read().allocations, 0);
        improve(plan);
        bool due = product == FIRST_DUE || product == SECOND_DUE;
        assert_int_equal(meter_read().allocations > 0, due);
        assert_true(due || info_of(plan).setup_seconds == setup_seconds);
        meter_reset();
        improve(plan);
        assert_int_equal(meter_read().allocations, 0);
    }
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void without_the_call_a_plan_keeps_its_kernel_and_bits(void **state)
{
    (void)state;
    struct fixture f = stencil();
    spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED());
    struct call call = {.operation = SPMV_FORWARD, .arrangement.vectors = 1, .seed = 1};
    uint64_t bits = assert_call(plan, &f.sealed.csr, call);
    make_products(plan, SPMV_FORWARD, 4 * FIRST_DUE);
    assert_int_equal(assert_call(plan, &f.sealed.csr, call), bits);
    assert_false(is_tuned(plan));
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void a_small_matrix_waits_longer(void **state)
{
    (void)state;
    struct fixture f = fixture_create("5-point stencil", CLASS_PER_DIAGONAL);
    spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED());
    int products = 0;
    for (; !is_tuned(plan) && products < 1 << 20; products++) {
        make_products(plan, SPMV_FORWARD, 1);
        improve(plan);
    }
    assert_in_range(products, 2 * FIRST_DUE, (1 << 20) - 1);
    assert_multiplies(plan, &f.sealed.csr);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void a_plan_that_keeps_its_kernel_no_longer_blames_too_few_calls(void **state)
{
    (void)state;
    struct fixture f = stencil();
    spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED(.max_extra_bytes = 1));
    run(plan, &f.sealed.csr, FIRST_DUE);
    assert_true(is_tuned(plan));
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void a_forced_or_preferred_kernel_stays(void **state)
{
    (void)state;
    struct fixture f = stencil();
    for (int preferred = 0; preferred < 2; preferred++) {
        if (preferred)
            setenv("SPMV_KERNEL", "csr/plain", 1);
        spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED(.kernel = preferred ? NULL : "csr/plain"));
        unsetenv("SPMV_KERNEL");
        run(plan, &f.sealed.csr, 2 * FIRST_DUE);
        assert_string_equal(spmv_plan_kernel(plan), "csr/plain");
        spmv_plan_destroy(plan);
    }
    fixture_free(&f);
}

static void reproducible_bits_stay(void **state)
{
    (void)state;
    struct fixture f = stencil();
    spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED(.reproducible = 1));
    struct call call = {.operation = SPMV_FORWARD, .arrangement.vectors = 1, .in_order = true, .seed = 1};
    uint64_t bits = assert_call(plan, &f.sealed.csr, call);
    for (int look = 0; look < 2; look++) {
        make_products(plan, SPMV_FORWARD, look == 0 ? FIRST_DUE : SECOND_DUE);
        improve(plan);
        assert_true(is_tuned(plan));
        assert_int_equal(assert_call(plan, &f.sealed.csr, call), bits);
    }
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void products_add_up_across_updates_only_if_those_were_announced(void **state)
{
    (void)state;
    struct fixture f[] = {stencil(), fixture_create("large stencil", CLASS_ARBITRARY)};
    for (int announced = 0; announced < 2; announced++) {
        spmv_plan *plan = plan_with(&f[0].matrix, UNCOUNTED(.values_will_change = announced));
        for (int i = 1; i <= 4; i++) {
            assert_int_equal(spmv_plan_update_values(plan, f[i % 2].matrix.values), SPMV_OK);
            run(plan, &f[i % 2].sealed.csr, FIRST_DUE / 3 + 1);
            assert_int_equal(is_tuned(plan), announced && i >= 3);
        }
        run(plan, &f[0].sealed.csr, FIRST_DUE);
        assert_true(is_tuned(plan));
        assert_int_equal(spmv_plan_update_values(plan, f[1].matrix.values), SPMV_OK);
        run(plan, &f[1].sealed.csr, 2);
        spmv_plan_destroy(plan);
    }
    fixture_free(&f[0]);
    fixture_free(&f[1]);
}

static void values_that_never_last_long_enough_are_converted_only_once(void **state)
{
    (void)state;
    struct fixture f = stencil();
    spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED());
    for (int step = 0; step < 3; step++) {
        run(plan, &f.sealed.csr, FIRST_DUE + 1);
        assert_int_equal(is_tuned(plan), step == 0);
        assert_int_equal(spmv_plan_update_values(plan, f.matrix.values), SPMV_OK);
    }
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void each_announced_operation_counts_its_own_products(void **state)
{
    (void)state;
    struct stored stored =
        stored_generate("large stencil", CLASS_PER_DIAGONAL, VALUE_F64, (struct storage){0});
    for (int announced = 0; announced < 2; announced++) {
        spmv_options options = UNCOUNTED(.operations = SPMV_FORWARD | (announced ? SPMV_TRANSPOSE : 0));
        spmv_plan *plan = stored_plan_with(&stored, options);
        make_products(plan, SPMV_TRANSPOSE, FIRST_DUE);
        meter_reset();
        improve(plan);
        assert_int_equal(meter_read().allocations > 0, announced);
        assert_false(is_tuned(plan));
        assert_every_call(plan, &stored, options, 1, "after the transpose's products");
        spmv_plan_destroy(plan);
    }
    stored_free(&stored);
}

static void changed_arrays_are_not_converted(void **state)
{
    (void)state;
    struct fixture f = stencil();
    struct csr a = f.sealed.csr;
    double *values = allocate_or_exit(a.nnz, sizeof *values);
    a.values = f.matrix.values = memcpy(values, a.values, a.nnz * sizeof *values);
    spmv_plan *plan = plan_with(&f.matrix, UNCOUNTED());
    make_products(plan, SPMV_FORWARD, FIRST_DUE);
    for (int64_t i = 0; i < a.nnz; i++)
        values[i] *= 2;
    assert_fails(spmv_plan_improve(plan), SPMV_ERR_MATRIX_CHANGED, "spmv_plan_update_values");
    assert_false(is_tuned(plan));
    assert_int_equal(spmv_plan_update_values(plan, values), SPMV_OK);
    run(plan, &a, 2 * FIRST_DUE + 1);
    assert_true(is_tuned(plan));
    assert_fails(spmv_plan_improve(NULL), SPMV_ERR_INVALID_ARGUMENT, "NULL");
    spmv_plan_destroy(plan);
    free(values);
    fixture_free(&f);
}

/* Returns whether the call got as far as the failure. */
static bool improve_short_of_memory(const struct fixture *f, const struct oracle *oracle, bool exhaust,
                                    int allocation)
{
    meter_reset();
    spmv_plan *plan = plan_with(&f->matrix, UNCOUNTED(.threads = 1));
    make_products(plan, SPMV_FORWARD, FIRST_DUE);
    int64_t before = meter_read().allocations;
    (exhaust ? meter_exhaust_after : arena_fail_after)(allocation);
    spmv_status status = spmv_plan_improve(plan);
    struct arena probe = {0};
    bool reached =
        exhaust ? meter_read().allocations - before > allocation : arena_alloc(&probe, 1, 1) != NULL;
    arena_release(&probe);
    (exhaust ? meter_exhaust_after : arena_fail_after)(-1);
    if (status != SPMV_OK) {
        assert_true(exhaust);
        assert_fails(status, SPMV_ERR_NO_MEMORY, "memory");
        assert_int_equal(spmv_plan_update_values(plan, f->matrix.values), SPMV_OK);
    }
    assert_agrees(plan, oracle);
    spmv_plan_destroy(plan);
    assert_int_equal(meter_read().held_bytes, 0);
    return reached;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    struct fixture f = stencil();
    struct oracle oracle = oracle_create(&f.sealed.csr, -1.3F, 0.7F, 1);
    oracle_solve(&oracle);
    for (int exhaust = 0; exhaust < 2; exhaust++) {
        int allocation = 0;
        while (improve_short_of_memory(&f, &oracle, exhaust, allocation))
            allocation++;
        assert_true(allocation > 0);
    }
    oracle_free(&oracle);
    fixture_free(&f);
}

static void every_form_stays_right_and_within_max_extra_bytes(void **state)
{
    (void)state;
    enum { PLANNING_BYTES = 64 << 10 }; /* which the limit leaves out */
    for (size_t i = 0; i < scenario_count; i++) {
        spmv_options options;
        struct stored stored = scenario_store(&scenarios[i], "symmetric large uniform", &options);
        options.expected_calls = 1;
        int plans = 0;
        for (int64_t limit = 1; limit < 128 << 20; limit = max64(5 * limit, 128 << 10)) {
            spmv_plan *plan = NULL;
            options.max_extra_bytes = limit;
            meter_reset();
            if (stored_plan(&plan, &stored, options) != SPMV_OK)
                continue;
            plans++;
            make_products(plan, SPMV_FORWARD, FIRST_DUE);
            improve(plan);
            assert_in_range(meter_read().peak_bytes, 0, limit + PLANNING_BYTES);
            assert_in_range(info_of(plan).extra_bytes, 0, limit);
            assert_forward(plan, &stored);
            spmv_plan_destroy(plan);
        }
        assert_true(plans > 0);
        stored_free(&stored);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_converts_at_the_same_count_whatever_the_effort_and_threads),
        cmocka_unit_test(it_allocates_only_when_due_and_products_never_do),
        cmocka_unit_test(without_the_call_a_plan_keeps_its_kernel_and_bits),
        cmocka_unit_test(a_small_matrix_waits_longer),
        cmocka_unit_test(a_plan_that_keeps_its_kernel_no_longer_blames_too_few_calls),
        cmocka_unit_test(a_forced_or_preferred_kernel_stays),
        cmocka_unit_test(reproducible_bits_stay),
        cmocka_unit_test(products_add_up_across_updates_only_if_those_were_announced),
        cmocka_unit_test(values_that_never_last_long_enough_are_converted_only_once),
        cmocka_unit_test(each_announced_operation_counts_its_own_products),
        cmocka_unit_test(changed_arrays_are_not_converted),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(every_form_stays_right_and_within_max_extra_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
