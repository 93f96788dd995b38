/* Plans under a permutation that the caller supplies. */
#include "tests/library/calls.h"

#include "profiler/core/plan/operator.h"
#include "tests/library/meter.h"

#include <stdlib.h>
#include <string.h>

static int64_t *shuffled(int64_t rows, uint64_t seed)
{
    int64_t *order = allocate_or_exit(rows + 1, sizeof *order);
    for (int64_t i = 0; i < rows; i++) {
        int64_t other = draw_below(&seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static void assert_uses(const spmv_plan *plan, const int64_t *order, int64_t rows)
{
    int64_t *used = allocate_or_exit(rows, sizeof *used);
    assert_string_equal(info_of(plan).reordering, "given");
    assert_int_equal(spmv_plan_permutation(plan, used), SPMV_OK);
    assert_memory_equal(used, order, rows * sizeof *order);
    free(used);
}

static void every_form_and_operation_keeps_the_contract(void **state)
{
    (void)state;
    static const char *const names[] = {"csr/given", "sell/given"};
    uint64_t seed = 3;
    for (int i = 0; i < 8; i++) {
        struct stored stored = stored_generate("symmetric 5-point stencil", CLASS_ARBITRARY,
                                               i % VALUE_TYPE_COUNT, storage_draw(&seed, true));
        int64_t rows = stored.rows * max64(1, stored.storage.block_size);
        int64_t *order = shuffled(rows, i);
        spmv_options options =
            OPTIONS(.kernel = names[i / 4], .permutation = order, .threads = 1 + i % 2,
                    .operations = EVERY_OPERATION, .reproducible = i % 3 == 0, .effort = SPMV_EFFORT_PREDICT);
        spmv_plan *plan = stored_plan_with(&stored, options);
        assert_uses(plan, order, rows);
        free(order);
        assert_every_call(plan, &stored, options, i, spmv_plan_kernel(plan));
        spmv_plan_destroy(plan);
        stored_free(&stored);
    }
}

/* The first values are all one, so the later ones also change the kernel, or make it convert again. */
static void each_family_keeps_it_through_new_values(void **state)
{
    (void)state;
    static const char *const names[] = {"csr/given", "sell/given", "tile/given", "runs/given",
                                        "sell/one/given"};
    for (size_t i = 0; i < 2 * COUNT_OF(names) - 1; i++) {
        struct stored stored =
            stored_generate("symmetric 2x2 blocks", CLASS_ONE_VALUE, VALUE_F64, (struct storage){0});
        const char *name = names[i / 2];
        int64_t *order = shuffled(stored.rows, i);
        int64_t *lent = shuffled(stored.rows, i);
        spmv_plan *plan =
            stored_plan_with(&stored, OPTIONS(.kernel = name, .permutation = lent,
                                              .values_will_change = i % 2, .effort = SPMV_EFFORT_PREDICT));
        free(lent);
        assert_forward(plan, &stored);
        uint64_t seed = i;
        stored_scramble_values(&stored, &seed);
        assert_int_equal(spmv_plan_update_values(plan, stored.arrays[SEALED_VALUES]), SPMV_OK);
        assert_forward(plan, &stored);
        if (i % 2)
            assert_uses(plan, order, stored.rows);
        free(order);
        spmv_plan_destroy(plan);
        stored_free(&stored);
    }
}

static void its_kernels_join_the_trials(void **state)
{
    (void)state;
    struct fixture f = fixture_create("symmetric 5-point stencil", CLASS_ARBITRARY);
    int64_t *order = shuffled(f.matrix.rows, 1);
    int trials[2];
    for (int given = 0; given < 2; given++) {
        spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = "sell", .effort = SPMV_EFFORT_EXHAUSTIVE,
                                                       .threads = 1, .permutation = given ? order : NULL));
        trials[given] = info_of(plan).trials;
        assert_multiplies(plan, &f.sealed.csr);
        spmv_plan_destroy(plan);
    }
    assert_true(trials[1] > trials[0]);
    free(order);
    fixture_free(&f);
}

static bool count_question(void *context, const struct request *request, struct advice *advice)
{
    (void)request, (void)advice;
    ++*(int *)context;
    return false;
}

static int given_candidates(const struct request *request)
{
    struct problem problem = request_problem(request, 1);
    struct variant candidates[CANDIDATES_MAX];
    int given = 0;
    for (int i = registry_candidates(&problem, candidates) - 1; i >= 0; i--)
        given += candidates[i].ordering == ORDER_GIVEN;
    return given;
}

/* A plan reports only to a daemon that it has asked. */
static void it_is_a_candidate_that_the_daemon_never_hears_of(void **state)
{
    (void)state;
    struct fixture f = fixture_create("power law", CLASS_ARBITRARY);
    int32_t *order = allocate_or_exit(f.matrix.rows, sizeof *order);
    for (int32_t i = 0; i < f.matrix.rows; i++)
        order[i] = (int32_t)f.matrix.rows - 1 - i;
    for (int given = 0; given < 2; given++) {
        int questions = 0;
        struct plan plan;
        struct share share;
        struct budget budget = {0};
        struct plan_options options = {
            .calls = 100000, .effort = EFFORT_PREDICT, .given_order = given ? order : NULL};
        plan_share(&options, &share);
        assert_true(plan_create(&plan, &f.sealed.csr, &options, &share, &budget,
                                &(struct advisor){count_question, NULL, .context = &questions}, NULL));
        assert_int_equal(questions, !given);
        assert_int_equal(given_candidates(&plan.request) > 0, given);
        plan_release(&plan);
    }
    free(order);
    fixture_free(&f);
}

static void the_copy_counts_towards_the_budget(void **state)
{
    (void)state;
    enum { ROWS = 100000, BOOKKEEPING_BYTES = 65536 };
    int32_t *counting = allocate_or_exit(ROWS + 1, sizeof *counting);
    for (int32_t i = 0; i <= ROWS; i++)
        counting[i] = i;
    spmv_csr identity = {.rows = ROWS, .cols = ROWS, .row_ptr = counting, .col_idx = counting};
    int64_t *order = shuffled(ROWS, 1);
    meter_reset();
    spmv_plan *plan = plan_with(&identity, OPTIONS(.permutation = order, .max_extra_bytes = 1));
    assert_in_range(meter_read().peak_bytes, 0, BOOKKEEPING_BYTES);
    spmv_plan_destroy(plan);
    assert_refused(&identity, &OPTIONS(.permutation = order, .max_extra_bytes = 1, .kernel = "csr/given"),
                   SPMV_ERR_NO_MEMORY, "max_extra_bytes");

    plan = plan_with(&identity, OPTIONS(.permutation = order, .kernel = "csr/plain"));
    assert_in_range(info_of(plan).extra_bytes, 0, ROWS);
    spmv_plan_destroy(plan);

    /* An untuned plan keeps it, for when it is improved. */
    plan = plan_with(&identity, OPTIONS(.permutation = order, .expected_calls = 1));
    assert_true(info_of(plan).extra_bytes >= 4L * ROWS);
    spmv_plan_destroy(plan);
    free(order);
    free(counting);
}

static void anything_but_a_permutation_is_refused(void **state)
{
    (void)state;
    static const int32_t counting[] = {0, 1, 2, 3};
    static const int64_t good[] = {2, 0, 1}, from_one[] = {1, 2, 3}, negative[] = {0, -1, 1},
                         repeated[] = {1, 0, 1}, wrapping[] = {0, 1, (INT64_C(1) << 32) + 2};
    spmv_csr a = {.rows = 3, .cols = 3, .row_ptr = counting, .col_idx = counting};
    assert_refused(&a, &OPTIONS(.permutation = from_one), SPMV_ERR_INVALID_ARGUMENT, "permutation[2] is 3");
    assert_refused(&a, &OPTIONS(.permutation = negative), SPMV_ERR_INVALID_ARGUMENT, "permutation[1] is -1");
    assert_refused(&a, &OPTIONS(.permutation = wrapping), SPMV_ERR_INVALID_ARGUMENT, "from 0 to 2");
    assert_refused(&a, &OPTIONS(.permutation = repeated), SPMV_ERR_INVALID_ARGUMENT,
                   "permutation[0] and permutation[2] are both 1");
    assert_refused(&a, &OPTIONS(.permutation = repeated, .max_extra_bytes = 1), SPMV_ERR_INVALID_ARGUMENT,
                   "more than once");
    assert_refused(&a, &OPTIONS(.kernel = "sell/given"), SPMV_ERR_NOT_APPLICABLE, "no permutation was given");

    spmv_options older = OPTIONS(.permutation = repeated);
    older.size = offsetof(spmv_options, permutation);
    spmv_plan_destroy(plan_with(&a, older));
    a.cols = 4;
    assert_refused(&a, &OPTIONS(.permutation = good), SPMV_ERR_NOT_APPLICABLE, "square");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_and_operation_keeps_the_contract),
        cmocka_unit_test(each_family_keeps_it_through_new_values),
        cmocka_unit_test(its_kernels_join_the_trials),
        cmocka_unit_test(it_is_a_candidate_that_the_daemon_never_hears_of),
        cmocka_unit_test(the_copy_counts_towards_the_budget),
        cmocka_unit_test(anything_but_a_permutation_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
