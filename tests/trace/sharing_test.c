/* Lines shared between threads, on matrices simple enough to work by hand. A line has 8 entries. */
#include "tests/trace/traced.h"

enum { ROWS_MAX = 1 << 20 };

/* Row i has one entry, in column (i + shift) mod cols. It lasts until the next call. */
static const struct csr *shifted(int rows, int cols, int shift)
{
    static int32_t row_ptr[ROWS_MAX + 1];
    static int32_t col_idx[ROWS_MAX];
    static struct csr a;
    for (int row = 0; row < rows; row++) {
        row_ptr[row + 1] = row + 1;
        col_idx[row] = (row + shift) % cols;
    }
    a = (struct csr){rows, cols, rows, row_ptr, .col_idx = col_idx};
    return &a;
}

static const struct trace_sharing *sharing_of(const struct csr *a, const char *kernel, int threads)
{
    struct trace_request request = request_for(a, kernel, threads);
    return &trace_of(&request)->sharing;
}

/* Between two threads: all the lines, those from the first to the second, and those back. */
#define assert_shared(sharing, kind, all, forth, back)                                                       \
    do {                                                                                                     \
        assert_int_equal((sharing)->lines[kind], all);                                                       \
        assert_int_equal((sharing)->pairs[kind][0][1], forth);                                               \
        assert_int_equal((sharing)->pairs[kind][1][0], back);                                                \
        assert_int_equal((sharing)->pairs[kind][0][0] + (sharing)->pairs[kind][1][1], 0);                    \
    } while (0)

static void a_cut_between_lines_shares_nothing(void **state)
{
    (void)state;
    const struct trace_sharing *sharing = sharing_of(shifted(32, 32, 0), "csr/plain", 2);
    for (int kind = 0; kind < SHARING_KIND_COUNT; kind++)
        assert_shared(sharing, kind, 0, 0, 0);
}

static void a_cut_within_a_line_shares_it_falsely(void **state)
{
    (void)state;
    const struct trace_sharing *sharing = sharing_of(shifted(20, 20, 0), "csr/plain", 2);
    assert_shared(sharing, SHARING_READ, 1, 1, 1);
    assert_shared(sharing, SHARING_TRUE, 0, 0, 0);
    assert_shared(sharing, SHARING_FALSE, 1, 1, 1);
    assert_shared(sharing, SHARING_SOLVER, 1, 1, 1);
}

static void longer_lines_are_shared_sooner(void **state)
{
    (void)state;
    struct trace_request request = request_for(shifted(32, 32, 0), "csr/plain", 2);
    request.levels[0].line_bytes = 256;
    const struct trace_sharing *sharing = &trace_of(&request)->sharing;
    assert_shared(sharing, SHARING_FALSE, 1, 1, 1);
}

static void a_solver_moves_what_one_wrote_and_another_reads(void **state)
{
    (void)state;
    /* Each thread reads all four of the other's lines, and none of its own. */
    const struct trace_sharing *sharing = sharing_of(shifted(64, 64, 32), "csr/plain", 2);
    assert_shared(sharing, SHARING_READ, 0, 0, 0);
    assert_shared(sharing, SHARING_SOLVER, 8, 4, 4);

    /* Of three, each reads a line of the next, and the last one of the first. */
    sharing = sharing_of(shifted(48, 48, 8), "csr/plain", 3);
    for (int writer = 0; writer < 3; writer++)
        for (int reader = 0; reader < 3; reader++)
            assert_int_equal(sharing->pairs[SHARING_SOLVER][writer][reader], writer == (reader + 1) % 3);
}

static void a_tall_matrix_shares_all_of_x_and_has_no_solver(void **state)
{
    (void)state;
    const struct trace_sharing *sharing = sharing_of(shifted(48, 24, 0), "csr/plain", 2);
    assert_shared(sharing, SHARING_READ, 3, 3, 3);
    assert_false(sharing->has_solver);
}

static void a_row_that_threads_share_is_true_sharing(void **state)
{
    (void)state;
    /* Both threads write a partial sum of the one long row, in one line, and the first adds them. So the
     * first uses an entry of the second's, and the second only its own. */
    enum { COLS = 128 };
    int32_t col_idx[COLS];
    for (int col = 0; col < COLS; col++)
        col_idx[col] = col;
    struct csr a = {1, COLS, COLS, (int32_t[]){0, COLS}, .col_idx = col_idx};
    const struct trace_sharing *sharing = sharing_of(&a, "csr/vector/split", 2);
    assert_shared(sharing, SHARING_READ, 0, 0, 0);
    assert_shared(sharing, SHARING_TRUE, 1, 0, 1);
    assert_shared(sharing, SHARING_FALSE, 1, 1, 0);
}

static void staging_passes_lines_between_phases(void **state)
{
    (void)state;
    /* With the order kept, each thread copies four lines of x that the other then reads. */
    int32_t order[64];
    for (int row = 0; row < 64; row++)
        order[row] = row;
    struct trace_request request = request_for(shifted(64, 64, 32), "csr/vector/rcm", 2);
    request.order = order;
    request.levels[0].bytes = 1 << 20;
    const struct trace *trace = trace_of(&request);
    assert_shared(&trace->sharing, SHARING_TRUE, 8, 4, 4);
    assert_shared(&trace->sharing, SHARING_FALSE, 0, 0, 0);
    assert_shared(&trace->sharing, SHARING_READ, 0, 0, 0);
    assert_int_equal(trace->isolated, ARRAY_STAGED_X);
    assert_int_equal(trace->levels[0].misses, 8);
    assert_int_equal(trace->levels[0].coherence_misses, 8);
}

static void many_threads_are_summed_in_groups(void **state)
{
    (void)state;
    /* With 12 rows each, every other cut is within a line, and those cuts lie inside the groups of 8. */
    struct trace_request request = request_for(shifted(256 * 12, 256 * 12, 0), "csr/plain", 256);
    const struct trace *trace = trace_of(&request);
    assert_int_equal(trace->groups, 32);
    assert_int_equal(trace->threads_per_group, 8);
    assert_int_equal(trace->sharing.lines[SHARING_FALSE], 128);
    for (int first = 0; first < 32; first++)
        for (int second = 0; second < 32; second++)
            assert_int_equal(trace->sharing.pairs[SHARING_FALSE][first][second], first == second ? 8 : 0);
}

static void sets_that_would_be_too_large_are_sampled(void **state)
{
    (void)state;
    struct trace_request request = request_for(shifted(ROWS_MAX, ROWS_MAX, ROWS_MAX / 2), "csr/plain", 1024);
    request.one_line_in = 8;
    const struct trace_sharing *sharing = &trace_of(&request)->sharing;
    assert_int_equal(sharing->one_line_in, 2);
    assert_int_equal(sharing->lines[SHARING_SOLVER], ROWS_MAX / 8);
    assert_int_equal(sharing->pairs[SHARING_SOLVER][16][0], ROWS_MAX / 8 / 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_between_lines_shares_nothing),
        cmocka_unit_test(a_cut_within_a_line_shares_it_falsely),
        cmocka_unit_test(longer_lines_are_shared_sooner),
        cmocka_unit_test(a_solver_moves_what_one_wrote_and_another_reads),
        cmocka_unit_test(a_tall_matrix_shares_all_of_x_and_has_no_solver),
        cmocka_unit_test(a_row_that_threads_share_is_true_sharing),
        cmocka_unit_test(staging_passes_lines_between_phases),
        cmocka_unit_test(many_threads_are_summed_in_groups),
        cmocka_unit_test(sets_that_would_be_too_large_are_sampled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
