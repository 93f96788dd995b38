/* What can be done with a plan once it is made: new values, its info and its ordering. */
#include "tests/library/calls.h"

#include "tests/library/meter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void update(spmv_plan *plan, struct csr *a, const double *values)
{
    a->values = values;
    if (spmv_plan_update_values(plan, values) != SPMV_OK)
        fail_msg("%s", spmv_last_error());
    assert_multiplies(plan, a);
}

/* Whatever each kernel made of the first values, symmetry and dictionaries included, the later ones undo. */
static void any_kernel_takes_any_new_values(void **state)
{
    (void)state;
    const enum value_class classes[] = {CLASS_ABSENT, CLASS_ONE_VALUE, CLASS_PER_ROW, CLASS_16_VALUES,
                                        CLASS_EXACT_IN_FLOAT};
    uint64_t seed = 5;
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        struct fixture f =
            fixture_create(i % 2 ? "symmetric 5-point stencil" : "symmetric 2x2 blocks", classes[i]);
        struct candidates candidates = candidates_for(&f.sealed.csr, 2);
        struct csr a = f.sealed.csr;
        double *values = allocate_or_exit(a.nnz, sizeof *values);
        for (int k = 0; k < candidates.count; k++) {
            spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = candidates.names[k], .threads = 2,
                                                           .effort = SPMV_EFFORT_PREDICT));
            for (int64_t entry = 0; entry < a.nnz; entry++)
                values[entry] = csr_value(&f.sealed.csr, entry);
            values[draw_below(&seed, a.nnz)] = draw_value(&seed);
            update(plan, &a, values);
            for (int64_t entry = 0; entry < a.nnz; entry++)
                values[entry] = draw_value(&seed);
            update(plan, &a, values);
            values[0] = INFINITY;
            update(plan, &a, values);
            update(plan, &a, NULL);
            spmv_plan_destroy(plan);
        }
        free(values);
        fixture_free(&f);
    }
}

static void a_kernel_that_still_suits_is_kept_and_the_old_array_is_let_go(void **state)
{
    (void)state;
    struct fixture f = fixture_create("symmetric banded", CLASS_16_VALUES);
    struct candidates candidates = candidates_for(&f.sealed.csr, 2);
    struct csr a = f.sealed.csr;
    double *values = allocate_or_exit(a.nnz, sizeof *values);
    for (int64_t entry = 0; entry < a.nnz; entry++)
        values[entry] = -2 * csr_value(&a, entry);
    for (int k = 0; k < candidates.count; k++) {
        spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = candidates.names[k], .threads = 2));
        guarded_protect(f.sealed.regions[SEALED_VALUES], PROT_NONE);
        update(plan, &a, values);
        guarded_protect(f.sealed.regions[SEALED_VALUES], PROT_READ);
        assert_string_equal(spmv_plan_kernel(plan), candidates.names[k]);
        spmv_plan_destroy(plan);
    }
    free(values);
    fixture_free(&f);
}

static void an_update_keeps_the_options_of_the_plan(void **state)
{
    (void)state;
    enum { LIMIT_BYTES = 1 << 20 };
    struct fixture f = fixture_create("large stencil", CLASS_ONE_VALUE);
    spmv_plan *plan =
        plan_with(&f.matrix, OPTIONS(.reproducible = 1, .max_extra_bytes = LIMIT_BYTES, .threads = 1));
    uint64_t seed = 9;
    struct csr a = f.sealed.csr;
    double *values = allocate_or_exit(a.nnz, sizeof *values);
    for (int64_t entry = 0; entry < a.nnz; entry++)
        values[entry] = draw_value(&seed);
    update(plan, &a, values);

    struct oracle oracle = oracle_create(&a, 1, 0, seed);
    oracle_solve_in_order(&oracle);
    assert_agrees(plan, &oracle);
    assert_in_range(info_of(plan).extra_bytes, 0, LIMIT_BYTES + 8192);
    assert_int_equal(info_of(plan).threads, 1);
    oracle_free(&oracle);
    spmv_plan_destroy(plan);
    free(values);
    fixture_free(&f);
}

static void an_announced_update_keeps_the_kernel_and_allocates_nothing(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 2 * STORAGE_FORMS; i++) {
        struct storage storage = {i / 2, i % 2 ? SPMV_SYMMETRIC : SPMV_GENERAL, .upper = true};
        struct stored stored = stored_generate("symmetric banded", CLASS_ONE_VALUE, i % 3, storage);
        spmv_options options =
            OPTIONS(.values_will_change = 1, .expected_calls = 1000000, .operations = 1 + i % 3,
                    .effort = SPMV_EFFORT_PREDICT, .copy_matrix = i % 4 == 0);
        spmv_plan *plan = stored_plan_with(&stored, options);
        char name[KERNEL_NAME_BYTES];
        snprintf(name, sizeof name, "%s", spmv_plan_kernel(plan));
        stored_scramble_values(&stored, &seed);
        meter_reset();
        assert_int_equal(spmv_plan_update_values(plan, stored.arrays[SEALED_VALUES]), SPMV_OK);
        assert_int_equal(meter_read().allocations, 0);
        assert_string_equal(spmv_plan_kernel(plan), name);
        assert_every_call(plan, &stored, options, seed, NULL);
        spmv_plan_destroy(plan);
        stored_free(&stored);
    }
}

static void values_that_break_a_symmetry_or_a_dictionary_change_the_kernel_in_every_form(void **state)
{
    (void)state;
    static const char *const kernels[] = {"sell/sym", "sell/dict8"};
    uint64_t seed = 3;
    for (int i = 0; i < 4 * STORAGE_FORMS; i++) {
        const char *kernel = kernels[i % 2], *part = strchr(kernel, '/');
        struct stored stored =
            stored_generate("symmetric banded", CLASS_16_VALUES, VALUE_F64, (struct storage){.form = i / 4});
        spmv_options options = OPTIONS(.kernel = kernel, .operations = EVERY_OPERATION,
                                       .copy_matrix = i / 2 % 2, .effort = SPMV_EFFORT_PREDICT);
        spmv_plan *plan = stored_plan_with(&stored, options);
        assert_non_null(strstr(spmv_plan_kernel(plan), part));
        stored_scramble_values(&stored, &seed);
        assert_int_equal(spmv_plan_update_values(plan, stored.arrays[SEALED_VALUES]), SPMV_OK);
        assert_null(strstr(spmv_plan_kernel(plan), part));
        assert_every_call(plan, &stored, options, seed, NULL);
        spmv_plan_destroy(plan);
        stored_free(&stored);
    }
}

static void the_info_speaks_of_the_first_operation_but_counts_the_bytes_of_all(void **state)
{
    (void)state;
    struct fixture f = fixture_create("tall", CLASS_ARBITRARY);
    spmv_plan *plans[3];
    for (int i = 0; i < 3; i++)
        plans[i] = plan_with(&f.matrix,
                             OPTIONS(.operations = 1 + i, .kernel = "sell", .effort = SPMV_EFFORT_PREDICT));
    spmv_plan_info forward = info_of(plans[0]), transposed = info_of(plans[1]), both = info_of(plans[2]);
    assert_string_equal(both.kernel, forward.kernel);
    assert_string_equal(both.reason, forward.reason);
    assert_true(both.predicted_speedup == forward.predicted_speedup && both.setup_seconds > 0);
    assert_int_equal(both.traffic_bytes, forward.traffic_bytes);
    assert_true(forward.extra_bytes > 8 * f.specimen.nnz);
    assert_int_equal(both.extra_bytes, forward.extra_bytes + transposed.extra_bytes);
    for (int i = 0; i < 3; i++)
        spmv_plan_destroy(plans[i]);
    fixture_free(&f);
}

static void assert_is_permutation(const int64_t *order, int64_t count)
{
    bool *taken = allocate_or_exit(count, sizeof *taken);
    for (int64_t i = 0; i < count; i++) {
        assert_in_range(order[i], 0, count - 1);
        assert_false(taken[order[i]]);
        taken[order[i]] = true;
    }
    free(taken);
}

static void a_plan_hands_out_the_ordering_that_it_uses(void **state)
{
    (void)state;
    struct specimen s = specimen_generate(structure_named("power law"), CLASS_ARBITRARY, VALUE_F64, 2);
    struct fixture f = fixture_from(s, (struct array_layout){.wide_ptr = true, .wide_col = true, .base = 1});
    int64_t *of_plan = allocate_or_exit(s.rows, sizeof(int64_t));
    int64_t *alone = allocate_or_exit(s.rows, sizeof(int64_t));
    for (enum ordering ordering = ORDER_NONE; ordering < ORDER_COUNT; ordering++) {
        char name[KERNEL_NAME_BYTES] = "csr/plain";
        if (ordering != ORDER_NONE)
            snprintf(name, sizeof name, "sell/%s", ordering_names[ordering]);
        spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = name));
        assert_string_equal(info_of(plan).reordering, ordering_names[ordering]);
        assert_multiplies(plan, &f.sealed.csr);
        assert_int_equal(spmv_plan_permutation(plan, of_plan), SPMV_OK);
        assert_int_equal(spmv_permutation(&f.matrix, ordering_names[ordering], alone), SPMV_OK);
        assert_memory_equal(of_plan, alone, s.rows * sizeof(int64_t));
        assert_is_permutation(of_plan, s.rows);

        int64_t moved = 0;
        for (int64_t i = 0; i < s.rows; i++)
            moved += of_plan[i] != i;
        assert_int_equal(moved == 0, ordering == ORDER_NONE);
        spmv_plan_destroy(plan);
    }
    free(of_plan);
    free(alone);
    fixture_free(&f);
}

static void an_ordering_must_exist_and_suit_a_valid_matrix(void **state)
{
    (void)state;
    int64_t order[2];
    spmv_csr a = {.rows = 2, .cols = 3, .row_ptr = (int32_t[]){0, 1, 2}, .col_idx = (int32_t[]){2, 0}};
    assert_fails(spmv_permutation(&a, "nonesuch", order), SPMV_ERR_NOT_APPLICABLE, "nonesuch");
    assert_fails(spmv_permutation(&a, "rcm", order), SPMV_ERR_NOT_APPLICABLE, "square");
    assert_int_equal(spmv_permutation(&a, "gray", order), SPMV_OK);
    assert_is_permutation(order, 2);
    a.cols = 2;
    assert_fails(spmv_permutation(&a, "rcm", order), SPMV_ERR_INVALID_MATRIX, "row 0");
}

static void a_transposed_plan_hands_out_one_place_for_each_of_the_callers_rows(void **state)
{
    (void)state;
    spmv_csr a = {.rows = 2, .cols = 6, .row_ptr = (int32_t[]){0, 2, 3}, .col_idx = (int32_t[]){0, 5, 2}};
    spmv_plan *plan = plan_with(&a, OPTIONS(.operations = SPMV_TRANSPOSE, .kernel = "csr/plain/gray"));
    int64_t order[6] = {-1, -1, -1, -1, -1, -1};
    assert_int_equal(spmv_plan_permutation(plan, order), SPMV_OK);
    assert_memory_equal(order, ((int64_t[]){0, 1, -1, -1, -1, -1}), sizeof order);
    spmv_plan_destroy(plan);
}

static void a_triangle_keeps_its_symmetric_kernel_through_announced_updates(void **state)
{
    (void)state;
    spmv_csr a = {.rows = 3,
                  .cols = 3,
                  .row_ptr = (int32_t[]){0, 1, 3, 5},
                  .col_idx = (int32_t[]){0, 0, 1, 0, 2},
                  .values = (double[]){1, 2, 3, 4, 5},
                  .symmetry = SPMV_SYMMETRIC};
    static const char *const names[] = {"sell/sym", "sell/sym/rcm", "dia/sym"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        spmv_plan *plan = plan_with(&a, OPTIONS(.values_will_change = 1, .kernel = names[i], .threads = 1));
        const double values[] = {6, 7, 8, 9, 10};
        double y[3];
        meter_reset();
        assert_int_equal(spmv_plan_update_values(plan, values), SPMV_OK);
        assert_int_equal(meter_read().peak_bytes, 0);
        assert_non_null(strstr(spmv_plan_kernel(plan), "/sym/"));
        assert_int_equal(spmv_multiply(plan, 1, (double[]){1, 10, 100}, 0, y), SPMV_OK);
        assert_memory_equal(y, ((double[]){976, 87, 1009}), sizeof y);
        spmv_plan_destroy(plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_kernel_takes_any_new_values),
        cmocka_unit_test(a_kernel_that_still_suits_is_kept_and_the_old_array_is_let_go),
        cmocka_unit_test(an_update_keeps_the_options_of_the_plan),
        cmocka_unit_test(an_announced_update_keeps_the_kernel_and_allocates_nothing),
        cmocka_unit_test(values_that_break_a_symmetry_or_a_dictionary_change_the_kernel_in_every_form),
        cmocka_unit_test(the_info_speaks_of_the_first_operation_but_counts_the_bytes_of_all),
        cmocka_unit_test(a_plan_hands_out_the_ordering_that_it_uses),
        cmocka_unit_test(an_ordering_must_exist_and_suit_a_valid_matrix),
        cmocka_unit_test(a_transposed_plan_hands_out_one_place_for_each_of_the_callers_rows),
        cmocka_unit_test(a_triangle_keeps_its_symmetric_kernel_through_announced_updates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
