/* The copy that applies an ordering, against its definition. */
#include "kernels/base/copy.h"
#include "tests/order/pattern.h"

enum { ROWS = 600, COLS = 5000 };

/* Rows of every length up to those that are sorted by digits, empty ones, and some longer than a block. Every
 * third row draws from few columns, and so repeats them. */
static void fill(struct pattern *pattern, uint64_t *seed)
{
    for (int32_t row = 0; row < ROWS; row++) {
        int32_t length = row % 100 == 99 ? 500 + row : row % 2 ? row / 4 : row % 10;
        for (int32_t i = 0; i < length; i++)
            pattern_add(pattern, row, draw_below(seed, row % 3 ? COLS : 1 + row % 20));
    }
}

/* Each entry is one of the right row, and their order is strict, so none comes twice. */
static void check_row(const struct csr *a, const struct rearrangement *how, const struct csr *copy,
                      int64_t row)
{
    int64_t source = how->row_order ? how->row_order[row] : row;
    assert_int_equal(csr_length(copy, row), csr_length(a, source));

    int64_t key_before = -1;
    for (int64_t place = csr_start(copy, row); place < csr_start(copy, row + 1); place++) {
        int64_t entry = copy->origins[place] - 1;
        assert_in_range(entry, csr_start(a, source), csr_start(a, source + 1) - 1);
        int64_t col = how->new_col ? how->new_col[csr_col(a, entry)] : csr_col(a, entry);
        assert_int_equal(csr_col(copy, place), col);
        assert_int_equal((int64_t)csr_value(copy, place), entry);
        int64_t key = (how->sort ? col * a->nnz : 0) + entry;
        assert_true(key > key_before);
        key_before = key;
    }
}

static void every_rearrangement_is_exact_and_stable(void **state)
{
    (void)state;
    uint64_t seed = 1;
    struct pattern pattern = {.rows = ROWS, .cols = COLS};
    fill(&pattern, &seed);
    double *values = arena_alloc(&pattern.arena, pattern.count, sizeof *values);
    for (int32_t entry = 0; entry < pattern.count; entry++)
        values[entry] = entry;

    for (int choice = 0; choice < 16; choice++) {
        struct csr a = pattern_csr(&pattern, choice & 8, choice / 8);
        a.values = values;
        struct rearrangement how = {
            .row_order = choice & 1 ? pattern_shuffle(&pattern, ROWS, &seed) : NULL,
            .new_col = choice & 2 ? pattern_shuffle(&pattern, COLS, &seed) : NULL,
            .sort = choice & 4,
            .trace = true,
        };
        struct csr copy;
        assert_true(csr_copy(&a, &how, 1 + choice % 3, &pattern.arena, &copy));
        for (int64_t row = 0; row < ROWS; row++)
            check_row(&a, &how, &copy, row);
    }
    pattern_free(&pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_rearrangement_is_exact_and_stable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
