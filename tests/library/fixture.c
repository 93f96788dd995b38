#include "tests/library/fixture.h"

#include "profiler/core/features/features.h"

#include <stdlib.h>
#include <string.h>

enum { SEED = 7 };

const spmv_value_type public_value_types[VALUE_TYPE_COUNT] = {[VALUE_F64] = SPMV_FLOAT64,
                                                              [VALUE_F32] = SPMV_FLOAT32,
                                                              [VALUE_C128] = SPMV_COMPLEX128,
                                                              [VALUE_C64] = SPMV_COMPLEX64};

struct fixture fixture_create(const char *structure, enum value_class value_class)
{
    return fixture_from(specimen_generate(structure_named(structure), value_class, VALUE_F64, SEED),
                        (struct array_layout){0});
}

struct fixture fixture_from(struct specimen specimen, struct array_layout layout)
{
    struct fixture fixture = {.specimen = specimen, .sealed = specimen_seal(&specimen, layout)};
    const struct csr *a = &fixture.sealed.csr;
    fixture.matrix = (spmv_csr){
        .rows = a->rows,
        .cols = a->cols,
        .row_ptr = a->row_ptr,
        .col_idx = a->col_idx,
        .values = a->values,
        .index_type = a->wide_col   ? SPMV_INT64
                      : a->wide_ptr ? SPMV_INT64_PTR
                                    : SPMV_INT32,
        .value_type = public_value_types[a->value_type],
        .base = a->base,
    };
    return fixture;
}

void fixture_free(struct fixture *fixture)
{
    sealed_free(&fixture->sealed);
    specimen_free(&fixture->specimen);
}

spmv_options with_calls_to_tune(spmv_options options, int64_t rows)
{
    enum { ROWS_MULTIPLIED = 1500000 };
    if (options.expected_calls == 0)
        options.expected_calls = max64(1000, ROWS_MULTIPLIED / max64(1, rows) + 1);
    return options;
}

spmv_plan *plan_with(const spmv_csr *matrix, spmv_options options)
{
    options = with_calls_to_tune(options, matrix->rows);
    spmv_plan *plan = NULL;
    if (spmv_plan_create(&plan, matrix, &options) != SPMV_OK)
        fail_msg("planning %s: %s", options.kernel ? options.kernel : "freely", spmv_last_error());
    return plan;
}

spmv_plan_info info_of(const spmv_plan *plan)
{
    spmv_plan_info info = SPMV_PLAN_INFO_INIT;
    assert_int_equal(spmv_plan_get_info(plan, &info), SPMV_OK);
    return info;
}

static spmv_status multiply(const spmv_plan *plan, const struct oracle *oracle, void *y)
{
    switch (oracle->a->value_type) {
    case VALUE_F64:
        return spmv_multiply(plan, (double)oracle->alpha, oracle->x, (double)oracle->beta, y);
    case VALUE_F32:
        return spmv_multiply_f32(plan, (float)oracle->alpha, oracle->x, (float)oracle->beta, y);
    case VALUE_C128:
        return spmv_apply(plan, SPMV_FORWARD, &oracle->alpha, oracle->x, &oracle->beta, y);
    default:
        return spmv_apply(plan, SPMV_FORWARD, &(float _Complex){oracle->alpha}, oracle->x,
                          &(float _Complex){oracle->beta}, y);
    }
}

void assert_agrees(const spmv_plan *plan, const struct oracle *oracle)
{
    const struct csr *a = oracle->a;
    void *y = allocate_or_exit(a->rows, value_bytes(a->value_type));
    memcpy(y, oracle->y_before, a->rows * value_bytes(a->value_type));
    spmv_status status = multiply(plan, oracle, y);
    int64_t row = oracle_wrong_row(oracle, y, 1);
    free(y);
    if (status != SPMV_OK)
        fail_msg("%s: %s", spmv_plan_kernel(plan), spmv_last_error());
    if (row >= 0)
        fail_msg("%s: row %lld is wrong", spmv_plan_kernel(plan), (long long)row);
}

void assert_multiplies(const spmv_plan *plan, const struct csr *a)
{
    struct oracle oracle = oracle_create(a, -1.3F, 0.7F, SEED);
    oracle_solve(&oracle);
    assert_agrees(plan, &oracle);
    oracle_free(&oracle);
}

void assert_fails(spmv_status status, spmv_status expected, const char *cause)
{
    if (status != expected || !strstr(spmv_last_error(), cause))
        fail_msg("expected status %d naming '%s', but found %d: %s", expected, cause, status,
                 spmv_last_error());
}

void assert_refused(const spmv_csr *matrix, const spmv_options *options, spmv_status expected,
                    const char *cause)
{
    spmv_plan *plan = (spmv_plan *)&plan;
    assert_fails(spmv_plan_create(&plan, matrix, options), expected, cause);
    assert_null(plan);
}

struct candidates candidates_for(const struct csr *a, int threads)
{
    struct traits traits;
    uint64_t fingerprint = 0;
    assert_true(features_extract(a, threads, FEATURES_THOROUGH, NULL, &traits, &fingerprint, NULL));
    struct problem problem = {.traits = &traits, .isas = isa_detect(), .threads = threads};
    struct variant variants[CANDIDATES_MAX];
    struct candidates candidates = {.count = registry_candidates(&problem, variants)};
    for (int i = 0; i < candidates.count; i++)
        variant_name(&variants[i], candidates.names[i]);
    return candidates;
}
