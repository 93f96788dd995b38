/* Values that change behind a plan, with no SPMV_CHECK. */
#include "tests/library/calls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The caller's array of values, unsealed. */
static void *writable(const void *array, size_t bytes)
{
    char *page = (char *)array - (uintptr_t)array % (uintptr_t)sysconf(_SC_PAGESIZE);
    assert_int_equal(mprotect(page, (const char *)array + bytes - page, PROT_READ | PROT_WRITE), 0);
    return (void *)array;
}

static void rescale(const void *values, enum value_type type, int64_t count, double factor)
{
    void *array = writable(values, count * value_bytes(type));
    for (int64_t i = 0; i < count; i++)
        value_set_complex(array, type, i, factor * value_get_complex(values, type, i));
}

/* For a square matrix of at most `side` rows. */
static void assert_every_product_is_refused(const spmv_plan *plan, enum value_type type, int64_t side)
{
    double _Complex one, zero = 0, dot = 0;
    value_set_complex(&one, type, 0, 1);
    size_t bytes = 2 * side * value_bytes(type);
    char *x = calloc(bytes, 1), *y = malloc(bytes), *before = malloc(bytes);
    assert_true(x && y && before);
    memcpy(y, memset(before, 1, bytes), bytes);
    for (int operation = SPMV_FORWARD; operation <= SPMV_CONJUGATE_TRANSPOSE; operation *= 2) {
        const spmv_status statuses[] = {
            spmv_apply(plan, operation, &one, x, &zero, y),
            spmv_apply_dot(plan, operation, &one, x, &zero, y, &dot),
            spmv_apply_many(plan, operation, SPMV_ROW_MAJOR, 2, &one, x, 2, &zero, y, 2),
            spmv_apply_many(plan, operation, SPMV_ROW_MAJOR, 0, &one, NULL, 0, &zero, NULL, 0),
        };
        for (size_t i = 0; i < COUNT_OF(statuses); i++)
            assert_fails(statuses[i], SPMV_ERR_MATRIX_CHANGED, "spmv_plan_update_values");
    }
    assert_memory_equal(y, before, bytes);
    free(x);
    free(y);
    free(before);
}

static void every_kernel_refuses_a_rescaled_matrix_until_it_is_updated(void **state)
{
    (void)state;
    struct fixture f = fixture_create("5-point stencil", CLASS_16_VALUES);
    const struct csr *a = &f.sealed.csr;
    struct candidates candidates = candidates_for(a, 1);
    for (int i = 0; i < candidates.count; i++) {
        spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = candidates.names[i], .threads = 1));
        rescale(a->values, VALUE_F64, a->nnz, i % 2 ? 0.5 : -2);
        assert_every_product_is_refused(plan, VALUE_F64, a->rows);
        assert_int_equal(spmv_plan_update_values(plan, a->values), SPMV_OK);
        assert_multiplies(plan, a);
        spmv_plan_destroy(plan);
    }
    fixture_free(&f);
}

static void so_does_every_form_and_type_unless_it_is_copied(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < STORAGE_FORMS * VALUE_TYPE_COUNT; i++) {
        struct storage storage = storage_draw(&seed, true);
        storage.form = i % STORAGE_FORMS;
        storage.shuffled = storage.form == AS_COO;
        storage.block_size = storage.form == AS_BSR ? 2 : 1;
        struct stored stored =
            stored_generate("5-point stencil", CLASS_ARBITRARY, i / STORAGE_FORMS, storage);
        spmv_plan *plan = stored_plan_with(&stored, OPTIONS());
        spmv_plan *copying = stored_plan_with(&stored, OPTIONS(.copy_matrix = 1));
        assert_forward(plan, &stored);
        rescale(stored.arrays[SEALED_VALUES], stored.type, stored.value_count, 1 + 0x1p-20);
        assert_every_product_is_refused(plan, stored.type, 2 * stored.rows);
        assert_forward(copying, &stored);
        spmv_plan_destroy(plan);
        spmv_plan_destroy(copying);
        stored_free(&stored);
    }
}

enum { SIDE = 50000 };

/* One row of `count` entries in one column. */
static spmv_plan *plan_of_values(const double *values, int32_t count)
{
    static int32_t row_ptr[2], col_idx[SIDE];
    row_ptr[1] = count;
    return plan_with(
        &(spmv_csr){.rows = 1, .cols = 1, .row_ptr = row_ptr, .col_idx = col_idx, .values = values},
        OPTIONS(.expected_calls = 1));
}

static spmv_status multiply(const spmv_plan *plan, double alpha)
{
    double y = 0;
    return spmv_multiply(plan, alpha, &(double){1}, 0, &y);
}

static void rescaling_shows_in_the_only_value_that_it_changes(void **state)
{
    (void)state;
    static double values[SIDE];
    const double unmoved[] = {0, INFINITY, NAN};
    uint64_t seed = 2;
    for (int32_t count = 1; count <= SIDE; count += 1 + count / 2) {
        for (int32_t i = 0; i < count; i++)
            values[i] = unmoved[draw_between(&seed, 0, 2)];
        double *only = &values[draw_between(&seed, 0, count - 1)];
        *only = 3;
        spmv_plan *plan = plan_of_values(values, count);
        assert_int_equal(multiply(plan, 1), SPMV_OK);
        *only = nextafter(3, 4);
        assert_int_equal(multiply(plan, 1), SPMV_ERR_MATRIX_CHANGED);
        spmv_plan_destroy(plan);
    }
}

/* In rows of five, as a stencil has them. */
static void reassembling_a_part_shows(void **state)
{
    (void)state;
    enum { FROM_ZERO, DIAGONAL, OFF_DIAGONAL, LOWER, UPPER, FIRST_HALF, SECOND_HALF, PARTS };
    static double values[SIDE];
    for (int32_t count = 50; count <= SIDE; count *= 10) {
        for (int part = 0; part < PARTS; part++) {
            for (int32_t i = 0; i < count; i++)
                values[i] = part == FROM_ZERO ? 0 : i % 5 == 2 ? 4 : -1;
            spmv_plan *plan = plan_of_values(values, count);
            for (int32_t i = 0; i < count; i++)
                values[i] += (bool[]){true,      i % 5 == 2,    i % 5 != 2,    i % 5 < 2,
                                      i % 5 > 2, i < count / 2, i >= count / 2}[part];
            assert_int_equal(multiply(plan, 1), SPMV_ERR_MATRIX_CHANGED);
            spmv_plan_destroy(plan);
        }
    }
}

static void only_the_array_that_is_borrowed_and_read_counts(void **state)
{
    (void)state;
    double first[] = {1}, second[] = {2};
    spmv_plan *plan = plan_of_values(first, 1);
    assert_int_equal(spmv_plan_update_values(plan, second), SPMV_OK);
    first[0] = 5;
    assert_int_equal(multiply(plan, 1), SPMV_OK);
    second[0] = 5;
    assert_int_equal(multiply(plan, 1), SPMV_ERR_MATRIX_CHANGED);
    assert_int_equal(multiply(plan, 0), SPMV_OK);
    assert_int_equal(spmv_plan_update_values(plan, NULL), SPMV_OK);
    assert_int_equal(multiply(plan, 1), SPMV_OK);
    spmv_plan_destroy(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_refuses_a_rescaled_matrix_until_it_is_updated),
        cmocka_unit_test(so_does_every_form_and_type_unless_it_is_copied),
        cmocka_unit_test(rescaling_shows_in_the_only_value_that_it_changes),
        cmocka_unit_test(reassembling_a_part_shows),
        cmocka_unit_test(only_the_array_that_is_borrowed_and_read_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
