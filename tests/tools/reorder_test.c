/* Every method of the tools, on graphs that libraries stumble over and on ones worked on paper. */
#include "profiler/matrices/reorder/reorder.h"
#include "tests/support/draw.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 400 };

struct small {
    int32_t rows;
    bool entries[SIDE][SIDE];
    int32_t row_ptr[SIDE + 1], col_idx[SIDE * SIDE];
    double values[SIDE * SIDE];
};

static struct small small;

static void start(int32_t rows)
{
    memset(small.entries, 0, sizeof small.entries);
    small.rows = rows;
}

/* Each value tells its place. */
static struct csr finish(void)
{
    int32_t count = 0;
    for (int32_t row = 0; row < small.rows; row++) {
        for (int32_t col = 0; col < small.rows; col++)
            if (small.entries[row][col]) {
                small.col_idx[count] = col;
                small.values[count++] = row * SIDE + col;
            }
        small.row_ptr[row + 1] = count;
    }
    return (struct csr){small.rows, small.rows, count, small.row_ptr, small.col_idx, .values = small.values};
}

static void assert_moves_every_entry(enum reorder_method method, const struct csr *a)
{
    struct reordering reordering;
    struct arena memory = {0};
    struct csr b;
    assert_true(reorder_compute(&reordering, method, a, 2, NULL));
    bool taken[SIDE] = {0};
    for (int64_t row = 0; row < a->rows; row++) {
        assert_in_range(reordering.order[row], 0, a->rows - 1);
        assert_false(taken[reordering.order[row]]);
        taken[reordering.order[row]] = true;
    }
    assert_true(reorder_apply(&reordering, a, 2, &memory, &b, NULL));
    assert_int_equal(b.nnz, a->nnz);
    for (int64_t row = 0; row < b.rows; row++)
        for (int64_t entry = csr_start(&b, row); entry < csr_start(&b, row + 1); entry++) {
            int64_t col = csr_col(&b, entry);
            int64_t old_col = method == REORDER_GRAY ? col : reordering.order[col];
            assert_int_equal((int64_t)csr_value(&b, entry), (int64_t)reordering.order[row] * SIDE + old_col);
        }
    arena_release(&memory);
    reorder_free(&reordering);
}

static void assert_every_method_copes(void)
{
    struct csr a = finish();
    for (int method = 0; method < REORDER_METHOD_COUNT; method++)
        if (reorder_method_is_built(method, NULL))
            assert_moves_every_entry(method, &a);
}

static void every_pattern_of_up_to_three_rows(void **state)
{
    (void)state;
    for (int32_t rows = 0; rows <= 3; rows++)
        for (int bits = 0; bits < 1 << rows * rows; bits++) {
            start(rows);
            for (int place = 0; place < rows * rows; place++)
                small.entries[place / rows][place % rows] = bits >> place & 1;
            assert_every_method_copes();
        }
}

/* From no entries, through lone edges and many components, to one. Some rows are full, and some blocks. */
static void graphs_in_pieces(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int count = 0; count < 4000; count = 2 * count + 1) {
        start(SIDE);
        for (int i = 0; i < count; i++)
            small.entries[draw_below(&seed, SIDE)][draw_below(&seed, SIDE)] = true;
        assert_every_method_copes();
    }
    for (int block = 1; block <= SIDE; block *= 2) {
        start(SIDE);
        for (int row = 0; row < SIDE; row++)
            for (int col = 0; col < SIDE; col++)
                small.entries[row][col] = row / block == col / block;
        assert_every_method_copes();
    }
}

/* Eliminating the hub of a star early fills the whole matrix, and the middle of a path separates it best.
 * Only one triangle is stored, so the libraries see these graphs only if the pattern is symmetrised. */
static void assert_comes_last(enum reorder_method method, bool star, int32_t least, int32_t most)
{
    if (!reorder_method_is_built(method, NULL))
        skip();
    start(301);
    for (int32_t row = 0; row < 300; row++) {
        small.entries[row][row] = true;
        small.entries[star ? 7 : row][row + 1] = true;
    }
    struct csr a = finish();
    struct reordering reordering;
    assert_true(reorder_compute(&reordering, method, &a, 1, NULL));
    assert_in_range(reordering.order[300], least, most);
    reorder_free(&reordering);
}

static void amd_leaves_a_hub_for_last(void **state)
{
    (void)state;
    assert_comes_last(REORDER_AMD, true, 7, 7);
}

static void metis_ends_with_the_separator(void **state)
{
    (void)state;
    assert_comes_last(REORDER_METIS, false, 100, 200);
}

static void a_library_that_is_absent_is_named(void **state)
{
    (void)state;
    start(2);
    struct csr a = finish();
    struct reordering reordering;
    struct error error;
    for (int method = REORDER_AMD; method <= REORDER_METIS; method++) {
        bool built = reorder_method_is_built(method, NULL);
        assert_int_equal(reorder_compute(&reordering, method, &a, 1, &error), built);
        if (!built)
            assert_non_null(strstr(error.message, method == REORDER_AMD ? "SuiteSparse" : "METIS"));
        reorder_free(&reordering);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_of_up_to_three_rows), cmocka_unit_test(graphs_in_pieces),
        cmocka_unit_test(amd_leaves_a_hub_for_last),         cmocka_unit_test(metis_ends_with_the_separator),
        cmocka_unit_test(a_library_that_is_absent_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
