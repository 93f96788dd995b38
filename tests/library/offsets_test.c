/* A matrix of more than 2^31 entries. Its columns repeat, so one small file mapped thousands of times can
 * stand for col_idx. With --in-memory, as `make test-huge` runs it, the array is real and is converted too.
 */
#include "tests/library/fixture.h"

#include "kernels/run/kernel.h"
#include "kernels/run/task.h"
#include "profiler/core/features/features.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The period is whole pages and does not divide 2^32, so an offset that wraps finds other columns. */
enum {
    PERIOD = 15 << 14,
    PERIOD_BYTES = 4 * PERIOD,
    PERIODS = 8750,
    ROW_LENGTH = 1021,
    COLS = 2003,
    THREADS = 3
};

static bool in_memory;
static int32_t period[PERIOD];
static double x[COLS], sums_before[PERIOD + 1]; /* small integers, so that any order of summing is exact */
static spmv_csr matrix;
static double *y;

static const int64_t nnz = (int64_t)PERIODS * PERIOD;

static int32_t *map_columns(void)
{
    char *columns = mmap(NULL, nnz * sizeof(int32_t), in_memory ? PROT_READ | PROT_WRITE : PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int file = memfd_create("columns", 0);
    bool mapped = columns != MAP_FAILED && write(file, period, PERIOD_BYTES) == PERIOD_BYTES;
    for (int64_t i = 0; mapped && i < PERIODS; i++) {
        char *place = columns + i * PERIOD_BYTES;
        if (in_memory)
            memcpy(place, period, PERIOD_BYTES);
        else
            mapped = mmap(place, PERIOD_BYTES, PROT_READ, MAP_SHARED | MAP_FIXED, file, 0) == place;
    }
    close(file);
    return mapped ? (int32_t *)columns : NULL;
}

static int build_matrix(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int col = 0; col < COLS; col++)
        x[col] = (double)draw_between(&seed, -1000, 1000);
    for (int entry = 0; entry < PERIOD; entry++) {
        period[entry] = 1 + (int32_t)draw_below(&seed, COLS);
        sums_before[entry + 1] = sums_before[entry] + x[period[entry] - 1];
    }
    int64_t rows = divide_up(nnz, ROW_LENGTH);
    int64_t *row_ptr = allocate_or_exit(rows + 1, sizeof *row_ptr);
    for (int64_t row = 0; row <= rows; row++)
        row_ptr[row] = 1 + min64(row * ROW_LENGTH, nnz);
    matrix = (spmv_csr){rows, COLS, row_ptr, map_columns(), .index_type = SPMV_INT64_PTR, .base = 1};
    y = allocate_or_exit(rows, sizeof *y);
    return 0;
}

static void skip_without_the_matrix(void)
{
    assert_true(nnz > INT32_MAX);
    if (matrix.col_idx)
        return;
    print_message("cannot map 8 GiB\n");
    skip();
}

static double sum_before(int64_t entry)
{
    int64_t whole_periods = entry / PERIOD;
    return (double)whole_periods * sums_before[PERIOD] + sums_before[entry % PERIOD];
}

static void assert_every_row(void)
{
    for (int64_t row = 0; row < matrix.rows; row++)
        if (y[row] != sum_before(min64((row + 1) * ROW_LENGTH, nnz)) - sum_before(row * ROW_LENGTH))
            fail_msg("row %lld is wrong", (long long)row);
    memset(y, 0, matrix.rows * sizeof *y);
}

static void assert_plans(spmv_options options)
{
    spmv_plan *plan = plan_with(&matrix, options);
    assert_int_equal(spmv_multiply(plan, 1, x, 0, y), SPMV_OK);
    assert_every_row();
    print_message("%s: %lld entries, planned in %.1f s, holding %lld bytes\n", spmv_plan_kernel(plan),
                  (long long)nnz, info_of(plan).setup_seconds, (long long)info_of(plan).extra_bytes);
    spmv_plan_destroy(plan);
}

static void the_arrays_are_checked_and_multiplied_as_they_are(void **state)
{
    (void)state;
    skip_without_the_matrix();
    assert_plans(OPTIONS(.expected_calls = 1));
}

/* Forcing it through the API would first describe the matrix, which takes longer than all the rest. */
static void a_schedule_that_cuts_rows_finds_its_place(void **state)
{
    (void)state;
    skip_without_the_matrix();
    struct csr a = {matrix.rows, COLS, nnz, matrix.row_ptr, matrix.col_idx, .wide_ptr = true, .base = 1};
    struct traits traits;
    features_assume(&traits, a.rows, a.cols, a.nnz, VALUE_F64);
    struct problem problem = {.traits = &traits, .isas = isa_detect(), .threads = THREADS};
    struct variant variant;
    assert_true(variant_parse("csr/unrolled/merge/portable", &variant, NULL));
    struct kernel *kernel = kernel_create(&a, &variant, &problem, NULL, NULL);
    assert_non_null(kernel);
    kernel_apply(kernel,
                 &(struct product){x, y, .alpha = 1, .vectors = 1, .x_row_stride = 1, .y_row_stride = 1});
    assert_every_row();
    kernel_destroy(kernel);
}

static void the_baseline_and_a_converted_format_are_right(void **state)
{
    (void)state;
    assert_non_null(matrix.col_idx);
    assert_plans(OPTIONS(.kernel = "csr/plain"));
    assert_plans(
        OPTIONS(.kernel = "sell/c8/s512/i16/one", .effort = SPMV_EFFORT_PREDICT, .max_extra_bytes = 3 * nnz));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest mapped_tests[] = {
        cmocka_unit_test(the_arrays_are_checked_and_multiplied_as_they_are),
        cmocka_unit_test(a_schedule_that_cuts_rows_finds_its_place),
    };
    const struct CMUnitTest in_memory_tests[] = {
        cmocka_unit_test(the_baseline_and_a_converted_format_are_right)};
    in_memory = argc > 1 && strcmp(argv[1], "--in-memory") == 0;
    return in_memory ? cmocka_run_group_tests(in_memory_tests, build_matrix, NULL)
                     : cmocka_run_group_tests(mapped_tests, build_matrix, NULL);
}
