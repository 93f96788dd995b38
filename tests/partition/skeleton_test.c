/* What METIS is left with does not grow with the isolated rows, nor has it a dense one. */
#include "profiler/cluster/partition/steps.h"

#include "kernels/base/numbers.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { ROWS = 40000, ROOT_OF_ROWS = 200, PARTS = 8 };

struct shape {
    int32_t chained;  /* so many rows are linked to the one before */
    int32_t chain;    /* in chains of this length */
    int32_t hubs;     /* every row is linked to so many of the first */
    int32_t vertices; /* the most that may be left */
};

static struct csr build(const struct shape *shape)
{
    static int32_t row_ptr[ROWS + 1], col_idx[5 * ROWS];
    int32_t count = 0;
    for (int32_t row = 0; row < ROWS; row++) {
        for (int32_t hub = 0; hub < shape->hubs && hub < row - 1; hub++)
            col_idx[count++] = hub;
        if (row < shape->chained && row % shape->chain > 0)
            col_idx[count++] = row - 1;
        col_idx[count++] = row;
        row_ptr[row + 1] = count;
    }
    return (struct csr){.rows = ROWS, .cols = ROWS, .nnz = count, .row_ptr = row_ptr, .col_idx = col_idx};
}

static void check_shape(void **state)
{
    const struct shape *shape = *state;
    struct csr a = build(shape);
    struct partition_request request = {.parts = PARTS, .tolerance = PARTITION_TOLERANCE_DEFAULT};
    struct arena arena = {0};
    struct graph graph;
    struct skeleton skeleton;
    assert_true(graph_build_simple(&graph, &a, 1, &arena));
    assert_true(skeleton_find(&skeleton, &graph, &a, &request, &arena, NULL));
    assert_in_range(skeleton.vertices, 0, shape->vertices);
    int64_t balance = 0;
    for (int32_t row = 0; row < ROWS; row++) {
        assert_in_range(graph.degree[row], 0, 2 * ROOT_OF_ROWS);
        for (uint32_t i = 0; i < graph.degree[row]; i++) {
            int32_t other = graph_neighbours(&graph, row)[i];
            balance += other - row;
            assert_int_equal(min64(skeleton.vertex_of_row[row], 0), min64(skeleton.vertex_of_row[other], 0));
        }
    }
    assert_int_equal(balance, 0);

    static int32_t part_of_row[ROWS];
    int64_t entries[PARTS] = {0};
    for (int32_t row = 0; row < ROWS; row++)
        if (skeleton.vertex_of_row[row] >= 0)
            part_of_row[row] = skeleton.vertex_of_row[row] % skeleton.parts;
    assert_true(skeleton_top_up(&skeleton, &a, PARTS, part_of_row, &arena, NULL));
    for (int32_t row = 0; row < ROWS; row++) {
        assert_in_range(part_of_row[row], 0, PARTS - 1);
        entries[part_of_row[row]] += csr_length(&a, row);
    }
    for (int part = 0; part < PARTS; part++)
        assert_in_range(entries[part], a.nnz / PARTS * 99 / 100, a.nnz / PARTS * 101 / 100);
    arena_release(&arena);
}

#define SHAPE(name, ...)                                                                                     \
    {                                                                                                        \
        name, check_shape, .initial_state = &(struct shape)                                                  \
        {                                                                                                    \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHAPE("a diagonal", 0, 1, 0, 0),
        SHAPE("a chain among isolated rows", 1000, ROWS, 0, 1000),
        SHAPE("small blocks", ROWS, 4, 0, 0),
        SHAPE("an arrow", 0, 1, 1, 2 * ROOT_OF_ROWS),
        SHAPE("blocks with a wide border", ROWS, 2, 3, 12 * ROOT_OF_ROWS),
        SHAPE("a band with a border", ROWS, ROWS, 3, ROWS),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
