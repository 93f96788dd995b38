/* max_extra_bytes, against what the library really takes from the system. */
#include "tests/library/scenario.h"

#include "tests/library/meter.h"

#include <stdlib.h>

/* What max_extra_bytes leaves out: in a plan, and while planning. */
enum { BOOKKEEPING_BYTES = 16 << 10, PLANNING_BYTES = 64 << 10 };

enum { AMPLE_BYTES = 128 << 20 };

static void assert_within(const spmv_plan *plan, int64_t limit_bytes, size_t scenario)
{
    struct reading reading = meter_read();
    int64_t admitted = plan ? info_of(plan).extra_bytes : 0;
    if (reading.peak_bytes > limit_bytes + PLANNING_BYTES || admitted > limit_bytes ||
        llabs(reading.held_bytes - admitted) > BOOKKEEPING_BYTES)
        fail_msg("scenario %zu, %s: under a limit of %lld bytes, the peak is %lld, and it holds %lld but "
                 "admits to %lld",
                 scenario, spmv_plan_kernel(plan), (long long)limit_bytes, (long long)reading.peak_bytes,
                 (long long)reading.held_bytes, (long long)admitted);
}

static void assert_right_or_too_large(const spmv_plan *plan, spmv_status status, const struct stored *stored,
                                      bool must_fit, int64_t limit_bytes, size_t scenario)
{
    if (status == SPMV_OK)
        assert_forward(plan, stored);
    else if (must_fit)
        fail_msg("scenario %zu: no leaner plan within %lld bytes", scenario, (long long)limit_bytes);
    else
        assert_fails(status, SPMV_ERR_NO_MEMORY, "max_extra_bytes");
}

static void max_extra_bytes_is_kept_while_planning_and_more_never_hurts(void **state)
{
    (void)state;
    for (size_t i = 0; i < scenario_count; i++) {
        spmv_options options;
        struct stored stored = scenario_store(&scenarios[i], "symmetric large uniform", &options);
        options.expected_calls = 10000;
        bool must_fit = scenarios[i].needs_nothing;
        for (int64_t limit = 1; limit < AMPLE_BYTES; limit = max64(limit * 7 / 4, 128 << 10)) {
            spmv_plan *plan = NULL;
            options.max_extra_bytes = limit;
            options.effort = options.effort == SPMV_EFFORT_AUTO ? SPMV_EFFORT_PREDICT : SPMV_EFFORT_AUTO;
            meter_reset();
            spmv_status status = stored_plan(&plan, &stored, options);
            assert_within(plan, limit, i);
            assert_right_or_too_large(plan, status, &stored, must_fit, limit, i);
            must_fit |= status == SPMV_OK;
            spmv_plan_destroy(plan);
        }
        assert_true(must_fit);
        stored_free(&stored);
    }
}

static void max_extra_bytes_is_kept_while_updating(void **state)
{
    (void)state;
    for (size_t i = 0; i < scenario_count; i++) {
        spmv_options options;
        struct stored stored = scenario_store(&scenarios[i], "symmetric large uniform", &options);
        struct stored next = scenario_store(&scenarios[i], "symmetric large uniform", &options);
        stored_scramble_values(&next, &(uint64_t){1});
        options.expected_calls = 10000;
        for (int64_t limit = 1; limit < AMPLE_BYTES; limit = max64(3 * limit, 32 << 10)) {
            spmv_plan *plan = NULL;
            options.max_extra_bytes = limit;
            meter_reset();
            if (stored_plan(&plan, &stored, options) != SPMV_OK)
                continue;
            spmv_status status = spmv_plan_update_values(plan, next.arrays[SEALED_VALUES]);
            if (status == SPMV_OK)
                assert_within(plan, limit, i);
            assert_right_or_too_large(plan, status, &next, scenarios[i].needs_nothing, limit, i);
            spmv_plan_destroy(plan);
        }
        stored_free(&stored);
        stored_free(&next);
    }
}

static void a_forced_format_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    struct fixture f = fixture_create("large stencil", CLASS_16_VALUES);
    assert_refused(&f.matrix, &OPTIONS(.max_extra_bytes = 1, .kernel = "sell"), SPMV_ERR_NO_MEMORY,
                   "max_extra_bytes");
    spmv_plan_destroy(plan_with(&f.matrix, OPTIONS(.max_extra_bytes = 1, .kernel = "csr/plain")));
    fixture_free(&f);
}

static void a_copy_of_rows_is_no_larger_than_they_are(void **state)
{
    (void)state;
    struct fixture f = fixture_create("uniform", CLASS_ARBITRARY); /* too small for huge pages */
    int64_t rows_bytes = 12 * f.sealed.csr.nnz + 4 * f.sealed.csr.rows;
    spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.expected_calls = 1, .copy_matrix = 1));
    assert_in_range(info_of(plan).extra_bytes, rows_bytes, rows_bytes + 2 * f.sealed.csr.nnz);
    assert_multiplies(plan, &f.sealed.csr);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(max_extra_bytes_is_kept_while_planning_and_more_never_hurts),
        cmocka_unit_test(max_extra_bytes_is_kept_while_updating),
        cmocka_unit_test(a_forced_format_that_does_not_fit_is_refused),
        cmocka_unit_test(a_copy_of_rows_is_no_larger_than_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
