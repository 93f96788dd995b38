/* No kernel takes a value out of a sum, or moves alpha into one. The harness has this for every kernel's
 * code. */
#include "tests/library/fixture.h"

#include <float.h>
#include <math.h>

enum { SIDE = 24 };

/* A dense matrix of one value, times a vector of one value. */
static void assert_product(enum value_type type, double value, double x_value, double alpha)
{
    static const char *const kernels[] = {
        "sell/one",      "sell/perrow",      "sell/percol",   "sell/sym",           "dia/one",
        "dia/perrow",    "runs/one",         "runs/perrow",   "tile/one",           "tile/perrow",
        "sell/wide/one", "sell/wide/perrow", "sell/wide/sym", "sell/wide/perpiece", "block/sym"};
    int32_t row_ptr[SIDE + 1], col_idx[SIDE * SIDE];
    double values[SIDE * SIDE], x[SIDE], y[SIDE];
    for (int row = 0; row <= SIDE; row++)
        row_ptr[row] = row * SIDE;
    for (int entry = 0; entry < SIDE * SIDE; entry++) {
        col_idx[entry] = entry % SIDE;
        value_set(values, type, entry, value);
        value_set(x, type, entry % SIDE, x_value);
    }
    spmv_csr a = {.rows = SIDE,
                  .cols = SIDE,
                  .row_ptr = row_ptr,
                  .col_idx = col_idx,
                  .values = values,
                  .value_type = public_value_types[type]};
    double expected = alpha * (SIDE * (value * x_value));
    double tolerance = (SIDE + 3) * (type == VALUE_F32 ? FLT_EPSILON : DBL_EPSILON) * expected;
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        spmv_plan *plan =
            plan_with(&a, OPTIONS(.kernel = kernels[i], .threads = 1, .effort = SPMV_EFFORT_PREDICT));
        assert_int_equal(type == VALUE_F32
                             ? spmv_multiply_f32(plan, (float)alpha, (const float *)x, 0, (float *)y)
                             : spmv_multiply(plan, alpha, x, 0, y),
                         SPMV_OK);
        for (int row = 0; row < SIDE; row++)
            if (!(fabs(value_get(y, type, row) - expected) <= tolerance))
                fail_msg("%s gives %g, not %g", spmv_plan_kernel(plan), value_get(y, type, row), expected);
        spmv_plan_destroy(plan);
    }
}

static void alpha_times_a_value_may_be_out_of_range(void **state)
{
    (void)state;
    assert_product(VALUE_F64, 1e-25, 1e25, 1e-300);
    assert_product(VALUE_F32, 1e9, 1e-30, 1e30);
}

static void alpha_times_x_may_be_out_of_range(void **state)
{
    (void)state;
    assert_product(VALUE_F64, 1e-25, 1e200, 1e120);
    assert_product(VALUE_F64, 1e25, 1e-200, 1e-130);
}

static void a_sum_of_x_may_be_out_of_range(void **state)
{
    (void)state;
    assert_product(VALUE_F64, 1e-10, 1.7e308, 1);
    assert_product(VALUE_F64, 0, 1.7e308, 1);
}

/* A tridiagonal matrix whose one odd entry is left to a second pass, times three entries of x round it. */
static double odd_row(double alpha, double before, double own, double after)
{
    enum { ROWS = 200, ODD = 100 };
    int32_t row_ptr[ROWS + 1] = {0}, col_idx[3 * ROWS];
    double values[3 * ROWS], y[ROWS], x[ROWS] = {[ODD - 1] = before, own, after};
    for (int row = 0, entry = 0; row < ROWS; row_ptr[++row] = entry) {
        for (int col = row - (row > 0); col <= row + 1 && col < ROWS; col++, entry++) {
            col_idx[entry] = col;
            values[entry] = col != row ? -1 : row == ODD ? 5 : 2;
        }
    }
    spmv_csr a = {.rows = ROWS, .cols = ROWS, .row_ptr = row_ptr, .col_idx = col_idx, .values = values};
    spmv_plan *plan =
        plan_with(&a, OPTIONS(.kernel = "dia/rest/perdiag", .threads = 1, .effort = SPMV_EFFORT_PREDICT));
    assert_int_equal(spmv_multiply(plan, alpha, x, 0, y), SPMV_OK);
    spmv_plan_destroy(plan);
    return y[ODD];
}

static void alpha_times_a_part_of_a_row_may_be_out_of_range(void **state)
{
    (void)state;
    assert_true(odd_row(1e10, 1e299, INFINITY, 0) == INFINITY);
    assert_true(odd_row(0x1p40, 0x5p1000, 0x1p1000, 0) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alpha_times_a_value_may_be_out_of_range),
        cmocka_unit_test(alpha_times_x_may_be_out_of_range),
        cmocka_unit_test(a_sum_of_x_may_be_out_of_range),
        cmocka_unit_test(alpha_times_a_part_of_a_row_may_be_out_of_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
