/* Each ordering on cases worked on paper, and on hidden structure that it should find. */
#include "kernels/order/sort.h"
#include "tests/order/pattern.h"

#include <stdlib.h>

static void expect_order(struct pattern *pattern, enum ordering ordering, const int32_t *expected)
{
    assert_memory_equal(pattern_order(pattern, ordering, 1), expected, pattern->rows * sizeof *expected);
    pattern_free(pattern);
}

static void link_all(struct pattern *pattern, const int32_t (*edges)[2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        pattern_link(pattern, edges[i][0], edges[i][1]);
}

/* After RCM, over the first `entries` entries. */
static int32_t rcm_bandwidth(struct pattern *pattern, int32_t entries)
{
    const int32_t *order = pattern_order(pattern, ORDER_RCM, 2);
    int32_t *position = arena_alloc(&pattern->arena, pattern->rows, sizeof *position);
    for (int32_t i = 0; i < pattern->rows; i++)
        position[order[i]] = i;
    int32_t bandwidth = 0;
    for (int32_t i = 0; i < entries; i++) {
        int32_t distance = abs(position[pattern->entries[i].row] - position[pattern->entries[i].col]);
        bandwidth = distance > bandwidth ? distance : bandwidth;
    }
    pattern_free(pattern);
    return bandwidth;
}

static void add_grid(struct pattern *pattern, const int32_t *labels, int32_t width, int32_t height,
                     void (*join)(struct pattern *, int32_t, int32_t))
{
    for (int32_t i = 0; i < width * height; i++) {
        pattern_add(pattern, labels[i], labels[i]);
        if (i % width > 0)
            join(pattern, labels[i], labels[i - 1]);
        if (i >= width)
            join(pattern, labels[i], labels[i - width]);
    }
}

/* The seed 0 hangs off the middle of the path 3 1 5 2 6 4, whose end 4 is the farther. From there the
 * numbering is 4 6 2 5 0 1 3, since 0 has a lower degree than 1. */
static void rcm_starts_at_the_periphery(void **state)
{
    (void)state;
    static const int32_t edges[][2] = {{3, 1}, {1, 5}, {5, 2}, {2, 6}, {6, 4}, {0, 5}};
    struct pattern pattern = {.rows = 7, .cols = 7};
    link_all(&pattern, edges, sizeof edges / sizeof *edges);
    expect_order(&pattern, ORDER_RCM, (const int32_t[]){3, 1, 0, 5, 2, 6, 4});
}

static void rcm_recovers_a_shuffled_grid_from_either_triangle_or_both(void **state)
{
    (void)state;
    enum { WIDTH = 30, HEIGHT = 200 };
    uint64_t seed = 1;
    for (int both = 0; both < 2; both++) {
        struct pattern pattern = {.rows = WIDTH * HEIGHT, .cols = WIDTH * HEIGHT};
        add_grid(&pattern, pattern_shuffle(&pattern, pattern.rows, &seed), WIDTH, HEIGHT,
                 both ? pattern_link : pattern_add);
        assert_in_range(rcm_bandwidth(&pattern, pattern.count), WIDTH, WIDTH + 1);
    }
}

static void rcm_keeps_many_components_apart(void **state)
{
    (void)state;
    enum { COMPONENTS = 30000, LENGTH = 5 };
    uint64_t seed = 2;
    struct pattern pattern = {.rows = COMPONENTS * LENGTH, .cols = COMPONENTS * LENGTH};
    const int32_t *labels = pattern_shuffle(&pattern, pattern.rows, &seed);
    for (int32_t first = 0; first < pattern.rows; first += LENGTH)
        add_grid(&pattern, labels + first, LENGTH, 1, pattern_link);
    assert_int_equal(rcm_bandwidth(&pattern, pattern.count), 1);
}

static void rcm_is_not_thrown_by_dense_rows_and_columns(void **state)
{
    (void)state;
    enum { WIDTH = 30, HEIGHT = 200, GRID = WIDTH * HEIGHT };
    uint64_t seed = 3;
    struct pattern pattern = {.rows = GRID + 2, .cols = GRID + 2};
    const int32_t *labels = pattern_shuffle(&pattern, pattern.rows, &seed);
    add_grid(&pattern, labels, WIDTH, HEIGHT, pattern_link);
    int32_t grid_entries = pattern.count;
    for (int32_t i = 0; i < GRID; i++) {
        pattern_add(&pattern, labels[GRID], labels[i]);
        if (i % 17 == 0)
            pattern_add(&pattern, labels[i], labels[GRID + 1]);
    }
    assert_in_range(rcm_bandwidth(&pattern, grid_entries), WIDTH, 2 * WIDTH);
}

static bool precedes(const struct csr *a, int32_t first, int32_t second)
{
    int64_t longer = csr_length(a, first) - csr_length(a, second);
    return longer != 0 ? longer < 0 : first < second;
}

static int32_t plain_sweep(const struct csr *a, int32_t root, int32_t *depth, int32_t *queue)
{
    int32_t tail = 1;
    queue[0] = root;
    depth[root] = 1;
    for (int32_t head = 0; head < tail; head++) {
        int32_t eldest = tail;
        for (int64_t entry = csr_start(a, queue[head]); entry < csr_start(a, queue[head] + 1); entry++) {
            int32_t child = (int32_t)csr_col(a, entry);
            if (depth[child])
                continue;
            depth[child] = depth[queue[head]] + 1;
            int32_t place = tail++;
            for (; place > eldest && precedes(a, child, queue[place - 1]); place--)
                queue[place] = queue[place - 1];
            queue[place] = child;
        }
    }
    return tail;
}

/* On one thread and with no care for speed, for a symmetric pattern without hubs. */
static const int32_t *plain_rcm(struct pattern *pattern)
{
    struct csr a = pattern_csr(pattern, false, 0);
    int32_t *scouted = arena_alloc(&pattern->arena, a.rows, sizeof *scouted);
    int32_t *numbered = arena_alloc(&pattern->arena, a.rows, sizeof *numbered);
    int32_t *queue = arena_alloc(&pattern->arena, a.rows, sizeof *queue);
    int32_t *order = arena_alloc(&pattern->arena, a.rows, sizeof *order);
    int64_t left = a.rows;
    for (int32_t seed = 0; seed < a.rows; seed++) {
        if (scouted[seed])
            continue;
        int32_t count = plain_sweep(&a, seed, scouted, queue);
        int32_t root = queue[count - 1];
        for (int32_t i = 0; i < count; i++)
            if (scouted[queue[i]] == scouted[root] && precedes(&a, queue[i], root))
                root = queue[i];
        plain_sweep(&a, root, numbered, queue);
        for (int32_t i = 0; i < count; i++)
            order[--left] = queue[i];
    }
    return order;
}

/* Random graphs have levels wide enough to be cut several times, and parts that find the same vertices. Two
 * of them, with some lone vertices, make the parts catch up with what was found without them. */
static void rcm_in_parts_is_the_serial_search(void **state)
{
    (void)state;
    enum { HALF = 20000, EDGES = 3 * HALF };
    uint64_t seed = 6;
    struct pattern both = {.rows = 2 * HALF, .cols = 2 * HALF};
    struct pattern one_way = both;
    for (int32_t edge = 0; edge < 2 * EDGES; edge++) {
        int32_t from = 2 * draw_below(&seed, HALF) + edge % 2;
        int32_t to = 2 * draw_below(&seed, HALF) + edge % 2;
        pattern_link(&both, from, to);
        pattern_add(&one_way, from, to);
    }
    const int32_t *expected = plain_rcm(&both);
    static const int teams[] = {1, 2, 3, 11};
    for (size_t i = 0; i < sizeof teams / sizeof *teams; i++) {
        assert_memory_equal(pattern_order(&both, ORDER_RCM, teams[i]), expected,
                            both.rows * sizeof *expected);
        assert_memory_equal(pattern_order(&one_way, ORDER_RCM, teams[i]), expected,
                            both.rows * sizeof *expected);
    }
    pattern_free(&both);
    pattern_free(&one_way);
}

static void degree_puts_hot_columns_first_and_keeps_ties_in_order(void **state)
{
    (void)state;
    static const int32_t counts[] = {1, 3, 0, 700, 3, 1};
    struct pattern pattern = {.rows = 6, .cols = 6};
    for (int32_t col = 0; col < pattern.cols; col++)
        for (int32_t i = 0; i < counts[col]; i++)
            pattern_add(&pattern, i % pattern.rows, col);
    expect_order(&pattern, ORDER_DEGREE, (const int32_t[]){3, 1, 4, 0, 5, 2});
}

static void add_columns(struct pattern *pattern, int32_t row, int32_t first_col, int32_t count, int32_t step)
{
    for (int32_t i = 0; i < count; i++)
        pattern_add(pattern, row, first_col + i * step);
}

/* Bands are 10 columns wide. Rows of one entry go up the code, those of three come down it, and the dense
 * rows go up again. Row 8's single entry in the last band is too little to count. */
static void gray_sorts_by_length_and_then_along_the_code(void **state)
{
    (void)state;
    struct pattern pattern = {.rows = 9, .cols = 160};
    pattern_add(&pattern, 1, 100);
    pattern_add(&pattern, 2, 89);
    pattern_add(&pattern, 3, 90);
    add_columns(&pattern, 4, 80, 3, 10); /* code 111, the fifth */
    add_columns(&pattern, 5, 99, 3, 1);  /* 110, the fourth */
    add_columns(&pattern, 6, 100, 3, 1); /* 100, the seventh */
    add_columns(&pattern, 7, 40, 30, 1);
    add_columns(&pattern, 8, 40, 20, 1);
    pattern_add(&pattern, 8, 159);
    expect_order(&pattern, ORDER_GRAY, (const int32_t[]){0, 2, 3, 1, 6, 4, 5, 8, 7});
}

/* By the code, row 2 would come before row 0, and row 5 before row 4. */
static void gray_sorts_a_banded_matrix_by_length_alone(void **state)
{
    (void)state;
    struct pattern pattern = {.rows = 6, .cols = 4096};
    add_columns(&pattern, 0, 0, 2, 1);
    pattern_add(&pattern, 1, 1);
    add_columns(&pattern, 2, 2, 2, 4000);
    pattern_add(&pattern, 3, 3);
    add_columns(&pattern, 4, 4000, 25, 1);
    add_columns(&pattern, 5, 0, 25, 1);
    expect_order(&pattern, ORDER_GRAY, (const int32_t[]){1, 3, 0, 2, 4, 5});
}

/* Two triangles, bridged by 4 - 5. In turn 0 joins 2, 1 joins 3, 2 joins 4 and 3 joins 5; joining the
 * triangles would lose modularity. */
static void rabbit_numbers_the_dendrogram_depth_first(void **state)
{
    (void)state;
    static const int32_t edges[][2] = {{0, 2}, {2, 4}, {4, 0}, {1, 3}, {3, 5}, {5, 1}, {4, 5}};
    struct pattern pattern = {.rows = 6, .cols = 6};
    link_all(&pattern, edges, sizeof edges / sizeof *edges);
    expect_order(&pattern, ORDER_RABBIT, (const int32_t[]){4, 2, 0, 5, 3, 1});
}

static void rabbit_keeps_planted_communities_together(void **state)
{
    (void)state;
    enum { SIZE = 50, VERTICES = 100 * SIZE, EDGES_INSIDE = 12 };
    uint64_t seed = 4;
    struct pattern pattern = {.rows = VERTICES, .cols = VERTICES};
    const int32_t *labels = pattern_shuffle(&pattern, VERTICES, &seed);
    int32_t community[VERTICES];
    for (int32_t i = 0; i < VERTICES; i++) {
        community[labels[i]] = i / SIZE;
        for (int edge = 0; edge < EDGES_INSIDE; edge++)
            pattern_add(&pattern, labels[i], labels[i - i % SIZE + draw_below(&seed, SIZE)]);
        pattern_add(&pattern, labels[i], draw_below(&seed, VERTICES));
    }

    /* A perfect order changes community 99 times, and a random one nearly 5000. */
    const int32_t *order = pattern_order(&pattern, ORDER_RABBIT, 2);
    int changes = 0;
    for (int32_t i = 1; i < VERTICES; i++)
        changes += community[order[i]] != community[order[i - 1]];
    assert_in_range(changes, 99, 250);
    pattern_free(&pattern);
}

static void words_are_sorted_at_every_length(void **state)
{
    (void)state;
    enum { COUNT_MAX = 100 };
    uint64_t seed = 5;
    struct pattern memory = {0};
    for (int32_t count = 0; count <= COUNT_MAX; count++) {
        const int32_t *shuffled = pattern_shuffle(&memory, count, &seed);
        uint64_t words[COUNT_MAX];
        for (int32_t i = 0; i < count; i++)
            words[i] = shuffled[i] / 2;
        sort_words(words, count);
        for (int32_t i = 0; i < count; i++)
            assert_int_equal(words[i], i / 2);
    }
    pattern_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rcm_starts_at_the_periphery),
        cmocka_unit_test(rcm_recovers_a_shuffled_grid_from_either_triangle_or_both),
        cmocka_unit_test(rcm_keeps_many_components_apart),
        cmocka_unit_test(rcm_is_not_thrown_by_dense_rows_and_columns),
        cmocka_unit_test(rcm_in_parts_is_the_serial_search),
        cmocka_unit_test(degree_puts_hot_columns_first_and_keeps_ties_in_order),
        cmocka_unit_test(gray_sorts_by_length_and_then_along_the_code),
        cmocka_unit_test(gray_sorts_a_banded_matrix_by_length_alone),
        cmocka_unit_test(rabbit_numbers_the_dendrogram_depth_first),
        cmocka_unit_test(rabbit_keeps_planted_communities_together),
        cmocka_unit_test(words_are_sorted_at_every_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
