/* The library in someone else's process: its variables, its silence, and the host's locale and affinity. */
#include "tests/library/fixture.h"

#include <locale.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { OUTPUT_BYTES = 4096 };

static int clear_variables(void **state)
{
    (void)state;
    return unsetenv("SPMV_KERNEL") | unsetenv("SPMV_ISA") | unsetenv("SPMV_LOG") | unsetenv("SPMV_CHECK");
}

/* Plans, and catches what is written meanwhile to one file descriptor. */
static spmv_plan *plan_overheard(const spmv_csr *matrix, int descriptor, char output[OUTPUT_BYTES])
{
    int catcher = memfd_create("output", 0), saved = dup(descriptor);
    assert_true(catcher >= 0 && saved >= 0);
    spmv_plan *plan = NULL;
    fflush(NULL);
    dup2(catcher, descriptor);
    spmv_plan_create(&plan, matrix, NULL);
    fflush(NULL);
    dup2(saved, descriptor);
    memset(output, 0, OUTPUT_BYTES);
    assert_true(pread(catcher, output, OUTPUT_BYTES - 1, 0) >= 0);
    close(catcher);
    close(saved);
    return plan;
}

static void nothing_is_printed_unasked(void **state)
{
    (void)state;
    struct fixture f = fixture_create("large uniform", CLASS_ARBITRARY);
    char output[OUTPUT_BYTES];
    setenv("SPMV_KERNEL", "nonesuch", 1);
    setenv("SPMV_LOG", "0", 1);
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        spmv_plan_destroy(plan_overheard(&f.matrix, descriptor, output));
        assert_string_equal(output, "");
        assert_null(plan_overheard(&(spmv_csr){.rows = -1}, descriptor, output));
        assert_string_equal(output, "");
    }
    fixture_free(&f);
}

static void the_log_is_one_line_with_what_and_why(void **state)
{
    (void)state;
    struct fixture f = fixture_create("large uniform", CLASS_ARBITRARY);
    char output[OUTPUT_BYTES];
    setenv("SPMV_LOG", "1", 1);
    spmv_plan *plan = plan_overheard(&f.matrix, STDERR_FILENO, output);
    assert_non_null(plan);
    assert_non_null(strstr(output, spmv_plan_kernel(plan)));
    assert_non_null(strstr(output, info_of(plan).reason));
    assert_int_equal(strcspn(output, "\n"), strlen(output) - 1);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void a_preferred_kernel_is_used_where_it_applies(void **state)
{
    (void)state;
    const struct {
        const char *preferred, *forced, *expected_start;
    } cases[] = {
        {"sell/c8", NULL, "sell/c8"}, {"csr/plain", NULL, "csr/plain"}, {"sell/c8", "csr/plain", "csr/plain"},
        {"sell/rcm", NULL, ""},       {"nonesuch", NULL, ""},           {"", NULL, ""},
    };
    struct fixture f = fixture_create("wide", CLASS_ARBITRARY);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("SPMV_KERNEL", cases[i].preferred, 1);
        spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = cases[i].forced));
        assert_memory_equal(spmv_plan_kernel(plan), cases[i].expected_start, strlen(cases[i].expected_start));
        assert_multiplies(plan, &f.sealed.csr);
        spmv_plan_destroy(plan);
    }
    fixture_free(&f);
}

static void the_instruction_set_can_be_narrowed(void **state)
{
    (void)state;
    struct fixture f = fixture_create("large uniform", CLASS_ARBITRARY);
    for (enum isa isa = ISA_PORTABLE; isa <= ISA_COUNT; isa++) {
        setenv("SPMV_ISA", isa < ISA_COUNT ? isa_names[isa] : "nonesuch", 1);
        for (enum isa forced = ISA_PORTABLE; forced < ISA_COUNT; forced++) {
            char kernel[KERNEL_NAME_BYTES];
            snprintf(kernel, sizeof kernel, "sell/%s", isa_names[forced]);
            spmv_plan *plan = NULL;
            assert_int_equal(spmv_plan_create(&plan, &f.matrix, &OPTIONS(.kernel = kernel)),
                             forced <= isa && isa_in(isa_detect(), forced) ? SPMV_OK
                                                                           : SPMV_ERR_NOT_APPLICABLE);
            spmv_plan_destroy(plan);
        }
    }
    setenv("SPMV_ISA", "portable", 1);
    spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.effort = SPMV_EFFORT_PREDICT));
    assert_non_null(strstr(spmv_plan_kernel(plan), "/portable"));
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void the_check_catches_each_array_changed_behind_the_plan(void **state)
{
    (void)state;
    int32_t row_ptr[] = {0, 2, 3}, col_idx[] = {0, 1, 1};
    double values[] = {1, 2, 3}, x[] = {1, 1}, y[] = {7, 7};
    setenv("SPMV_CHECK", "1", 1);
    spmv_plan *plan =
        plan_with(&(spmv_csr){.rows = 2, .cols = 2, .row_ptr = row_ptr, .col_idx = col_idx, .values = values},
                  OPTIONS());

    int32_t *const indices[] = {&row_ptr[1], &row_ptr[2], &col_idx[2]};
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        --*indices[i];
        assert_fails(spmv_multiply(plan, 1, x, 0, y), SPMV_ERR_MATRIX_CHANGED, "changed");
        ++*indices[i];
    }
    values[2] = 30;
    assert_fails(spmv_multiply(plan, 1, x, 0, y), SPMV_ERR_MATRIX_CHANGED, "spmv_plan_update_values");
    assert_true(y[0] == 7 && y[1] == 7);

    assert_int_equal(spmv_plan_update_values(plan, values), SPMV_OK);
    assert_int_equal(spmv_multiply(plan, 1, x, 0, y), SPMV_OK);
    assert_true(y[0] == 3 && y[1] == 30);
    spmv_plan_destroy(plan);
}

static void affinity_is_respected_and_left_alone(void **state)
{
    (void)state;
    struct fixture f = fixture_create("large stencil", CLASS_ARBITRARY);
    cpu_set_t allowed, one, after;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    spmv_plan *plan = plan_with(&f.matrix, OPTIONS());
    assert_multiplies(plan, &f.sealed.csr);
    sched_getaffinity(0, sizeof after, &after);
    sched_setaffinity(0, sizeof allowed, &allowed);
    assert_true(CPU_EQUAL(&one, &after));
    assert_int_equal(info_of(plan).threads, 1);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void a_decimal_comma_changes_nothing(void **state)
{
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        print_message("# there is no locale with a decimal comma\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");

    struct fixture f = fixture_create("large uniform", CLASS_16_VALUES);
    char output[OUTPUT_BYTES];
    setenv("SPMV_LOG", "1", 1);
    spmv_plan *logged = plan_overheard(&f.matrix, STDERR_FILENO, output);
    unsetenv("SPMV_LOG");
    spmv_plan *with_comma = plan_with(&f.matrix, OPTIONS(.effort = SPMV_EFFORT_PREDICT));
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    spmv_plan *with_point = plan_with(&f.matrix, OPTIONS(.effort = SPMV_EFFORT_PREDICT));

    assert_string_equal(spmv_plan_kernel(with_comma), spmv_plan_kernel(with_point));
    assert_string_equal(info_of(with_comma).reason, info_of(with_point).reason);
    for (const char *comma = output; (comma = strchr(comma, ',')); comma++)
        if (comma[1] != ' ')
            fail_msg("a decimal comma in: %s", output);
    spmv_plan_destroy(logged);
    spmv_plan_destroy(with_comma);
    spmv_plan_destroy(with_point);
    fixture_free(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(nothing_is_printed_unasked, clear_variables),
        cmocka_unit_test_setup(the_log_is_one_line_with_what_and_why, clear_variables),
        cmocka_unit_test_setup(a_preferred_kernel_is_used_where_it_applies, clear_variables),
        cmocka_unit_test_setup(the_instruction_set_can_be_narrowed, clear_variables),
        cmocka_unit_test_setup(the_check_catches_each_array_changed_behind_the_plan, clear_variables),
        cmocka_unit_test_setup(affinity_is_respected_and_left_alone, clear_variables),
        cmocka_unit_test_setup(a_decimal_comma_changes_nothing, clear_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
