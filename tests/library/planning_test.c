/* Each option of spmv_plan_create does what the header says. */
#include "tests/library/fixture.h"

#include <omp.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MANY_CALLS = 100000 };

static void every_structure_plans_and_multiplies_in_every_layout(void **state)
{
    (void)state;
    const int64_t calls[] = {1, 0, 20, MANY_CALLS, INT64_MAX};
    for (int i = 0; i < structure_count; i++) {
        struct specimen s = specimen_generate(&structure_table[i], i % CLASS_COUNT, i / 4 % 2, i);
        struct fixture f = fixture_from(s, (struct array_layout){i / 2 % 2, i / 2 % 2, i % 2, false});
        spmv_options options = OPTIONS(.expected_calls = calls[i / 3 % COUNT_OF(calls)]);
        if (options.expected_calls > MANY_CALLS)
            options.effort = SPMV_EFFORT_PREDICT;
        spmv_plan *plan = plan_with(&f.matrix, options);
        assert_multiplies(plan, &f.sealed.csr);
        spmv_plan_destroy(plan);
        fixture_free(&f);
    }
}

static void one_call_uses_the_arrays_as_they_are(void **state)
{
    (void)state;
    struct fixture f = fixture_create("large stencil", CLASS_ONE_VALUE);
    spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.expected_calls = 1));
    assert_memory_equal(spmv_plan_kernel(plan), "csr/", 4);
    assert_int_equal(info_of(plan).trials, 0);
    assert_in_range(info_of(plan).extra_bytes, 0, 8192);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void a_full_name_comes_back_unchanged_and_a_family_is_completed(void **state)
{
    (void)state;
    const char *const structures[] = {"symmetric 3x3 blocks", "5-point stencil", "power law"};
    for (size_t i = 0; i < COUNT_OF(structures); i++) {
        struct fixture f = fixture_create(structures[i], CLASS_16_VALUES);
        struct candidates candidates = candidates_for(&f.sealed.csr, 3);
        for (int k = 0; k < candidates.count; k++) {
            char *name = candidates.names[k];
            spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = name, .threads = 3));
            assert_string_equal(spmv_plan_kernel(plan), name);
            assert_multiplies(plan, &f.sealed.csr);
            spmv_plan_destroy(plan);

            name[strcspn(name, "/")] = '\0';
            plan = plan_with(&f.matrix, OPTIONS(.kernel = name, .threads = 3, .effort = SPMV_EFFORT_PREDICT));
            assert_memory_equal(spmv_plan_kernel(plan), name, strlen(name));
            assert_multiplies(plan, &f.sealed.csr);
            spmv_plan_destroy(plan);
        }
        fixture_free(&f);
    }
}

static void the_parts_of_a_partial_name_are_kept(void **state)
{
    (void)state;
    struct fixture f = fixture_create("uniform", CLASS_ARBITRARY);
    spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.kernel = "sell/c8/portable"));
    assert_non_null(strstr(spmv_plan_kernel(plan), "sell/c8/"));
    assert_non_null(strstr(spmv_plan_kernel(plan), "/portable"));
    assert_multiplies(plan, &f.sealed.csr);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

/* Only dia/rest suits this matrix, and a name with an instruction set has no room for `rest`. */
static void a_whole_name_means_that_kernel_or_none(void **state)
{
    (void)state;
    enum { ROWS = 3000 };
    static int32_t row_ptr[ROWS + 1], col_idx[2 * ROWS];
    for (int32_t row = 0, entry = 0; row < ROWS; row_ptr[++row] = entry) {
        col_idx[entry++] = row;
        col_idx[entry++] = (int32_t)(draw_stream(1, row) % ROWS);
    }
    spmv_csr matrix = {.rows = ROWS, .cols = ROWS, .row_ptr = row_ptr, .col_idx = col_idx};
    assert_refused(&matrix, &OPTIONS(.kernel = "dia/portable"), SPMV_ERR_NOT_APPLICABLE, "dia/portable");
    spmv_plan *plan = plan_with(&matrix, OPTIONS(.kernel = "dia"));
    assert_non_null(strstr(spmv_plan_kernel(plan), "dia/rest/"));
    spmv_plan_destroy(plan);
}

static void an_unknown_or_unsuitable_name_is_not_applicable(void **state)
{
    (void)state;
    struct fixture f = fixture_create("wide", CLASS_ARBITRARY);
    char long_name[4000] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    assert_refused(&f.matrix, &OPTIONS(.kernel = "nonesuch"), SPMV_ERR_NOT_APPLICABLE, "nonesuch");
    assert_refused(&f.matrix, &OPTIONS(.kernel = "sell/nonesuch"), SPMV_ERR_NOT_APPLICABLE, "nonesuch");
    assert_refused(&f.matrix, &OPTIONS(.kernel = long_name), SPMV_ERR_NOT_APPLICABLE, "");
    assert_refused(&f.matrix, &OPTIONS(.kernel = "sell/rcm"), SPMV_ERR_NOT_APPLICABLE, "");
    const char *foreign = isa_in(isa_detect(), ISA_NEON) ? "sell/avx2" : "sell/neon";
    assert_refused(&f.matrix, &OPTIONS(.kernel = foreign), SPMV_ERR_NOT_APPLICABLE, "");
    fixture_free(&f);
}

static void threads_are_a_ceiling_and_exact_with_a_kernel(void **state)
{
    (void)state;
    const int counts[] = {1, 3, 8, 64};
    struct fixture f = fixture_create("large uniform", CLASS_ARBITRARY);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        spmv_plan *unforced = plan_with(&f.matrix, OPTIONS(.threads = counts[i]));
        spmv_plan *forced = plan_with(&f.matrix, OPTIONS(.threads = counts[i], .kernel = "sell"));
        assert_in_range(info_of(unforced).threads, 1, counts[i]);
        assert_int_equal(info_of(forced).threads, counts[i]);
        assert_multiplies(unforced, &f.sealed.csr);
        assert_multiplies(forced, &f.sealed.csr);
        spmv_plan_destroy(unforced);
        spmv_plan_destroy(forced);
    }
    int allowed = omp_get_max_threads();
    omp_set_num_threads(1);
    spmv_plan *plan = plan_with(&f.matrix, OPTIONS());
    omp_set_num_threads(allowed);
    assert_int_equal(info_of(plan).threads, 1);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void a_small_matrix_gets_one_thread(void **state)
{
    (void)state;
    struct fixture f = fixture_create("tiny", CLASS_ARBITRARY);
    spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.threads = 8));
    assert_int_equal(info_of(plan).threads, 1);
    spmv_plan_destroy(plan);
    fixture_free(&f);
}

static void effort_decides_the_trials(void **state)
{
    (void)state;
    struct fixture f = fixture_create("large uniform", CLASS_ARBITRARY);
    spmv_plan_info infos[3];
    for (size_t effort = 0; effort < COUNT_OF(infos); effort++) {
        spmv_plan *plan = plan_with(&f.matrix, OPTIONS(.effort = effort, .expected_calls = MANY_CALLS));
        spmv_plan_info info = infos[effort] = info_of(plan);
        assert_string_equal(info.kernel, spmv_plan_kernel(plan));
        assert_string_equal(info.source, "estimate");
        assert_true(info.reason[0] && info.predicted_speedup > 0 && info.setup_seconds > 0);
        assert_int_equal(info.measured_speedup > 0, info.trials > 0 && !strstr(info.reason, "busy"));
        assert_false(info.used_daemon);
        assert_multiplies(plan, &f.sealed.csr);
        spmv_plan_destroy(plan);
    }
    assert_int_equal(infos[SPMV_EFFORT_PREDICT].trials, 0);
    assert_in_range(infos[SPMV_EFFORT_AUTO].trials, 1, infos[SPMV_EFFORT_EXHAUSTIVE].trials);
    fixture_free(&f);
}

static void reproducible_bits_are_the_same_whatever_the_kernel_threads_or_effort(void **state)
{
    (void)state;
    for (enum value_type type = 0; type < VALUE_TYPE_COUNT; type++) {
        struct specimen s =
            specimen_generate(structure_named("symmetric power law"), CLASS_256_VALUES, type, 3);
        struct fixture f = fixture_from(s, (struct array_layout){0});
        struct oracle oracle = oracle_create(&f.sealed.csr, -1.3F, 0.7F, 3);
        oracle_solve_in_order(&oracle);
        struct candidates candidates = candidates_for(&f.sealed.csr, 2);
        for (int k = -3; k < candidates.count; k++) {
            spmv_options options = OPTIONS(.reproducible = 1, .threads = 1 + (k + 3) % 4);
            options.effort = k < 0 ? k + 3 : SPMV_EFFORT_PREDICT;
            options.kernel = k < 0 ? NULL : candidates.names[k];
            spmv_plan *plan = NULL;
            spmv_status status = spmv_plan_create(&plan, &f.matrix, &options);
            if (k > 0 && status == SPMV_ERR_NOT_APPLICABLE)
                continue;
            assert_int_equal(status, SPMV_OK);
            assert_agrees(plan, &oracle);
            spmv_plan_destroy(plan);
        }
        oracle_free(&oracle);
        fixture_free(&f);
    }
}

static bool plans_and_multiplies(const struct fixture *f, const struct oracle *oracle, double *y)
{
    spmv_plan *plan = NULL;
    bool right = spmv_plan_create(&plan, &f->matrix, &OPTIONS(.threads = 3)) == SPMV_OK &&
                 spmv_multiply(plan, 1, oracle->x, 0, y) == SPMV_OK && oracle_wrong_row(oracle, y, 1) < 0;
    spmv_plan_destroy(plan);
    return right;
}

static void planning_works_in_a_parallel_region_and_in_a_forked_child(void **state)
{
    (void)state;
    static double y[3][8192];
    struct fixture f = fixture_create("large uniform", CLASS_ARBITRARY);
    assert_in_range(f.matrix.rows, 0, COUNT_OF(y[0]));
    struct oracle oracle = oracle_create(&f.sealed.csr, 1, 0, 1);
    oracle_solve(&oracle);

    int right = 0;
#pragma omp parallel for num_threads(3) reduction(+ : right)
    for (int i = 0; i < 3; i++)
        right += plans_and_multiplies(&f, &oracle, y[i]);
    assert_int_equal(right, 3);

    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!plans_and_multiplies(&f, &oracle, y[0]));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    oracle_free(&oracle);
    fixture_free(&f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_structure_plans_and_multiplies_in_every_layout),
        cmocka_unit_test(one_call_uses_the_arrays_as_they_are),
        cmocka_unit_test(a_full_name_comes_back_unchanged_and_a_family_is_completed),
        cmocka_unit_test(the_parts_of_a_partial_name_are_kept),
        cmocka_unit_test(a_whole_name_means_that_kernel_or_none),
        cmocka_unit_test(an_unknown_or_unsuitable_name_is_not_applicable),
        cmocka_unit_test(threads_are_a_ceiling_and_exact_with_a_kernel),
        cmocka_unit_test(a_small_matrix_gets_one_thread),
        cmocka_unit_test(effort_decides_the_trials),
        cmocka_unit_test(reproducible_bits_are_the_same_whatever_the_kernel_threads_or_effort),
        cmocka_unit_test(planning_works_in_a_parallel_region_and_in_a_forked_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
