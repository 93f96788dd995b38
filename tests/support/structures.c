/* The patterns of specimens. Between them they must give every family and index coding a matrix to suit it.
 */
#include "tests/support/draw.h"
#include "tests/support/specimen.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

/* Past what a 16-bit index, offset or count can hold. */
enum { PAST_16_BITS = 66000, ENTRIES_MAX = 1 << 20 };

struct pattern {
    int64_t rows, cols, count;
    int64_t *keys; /* row * cols + col, in any order, with repeats */
    bool symmetric;
    uint64_t seed;
};

static void set_shape(struct pattern *p, int64_t rows, int64_t cols)
{
    p->rows = rows;
    p->cols = cols;
}

/* A square with a side from `least` to twice that. */
static void set_square(struct pattern *p, int64_t least)
{
    p->rows = p->cols = draw_between(&p->seed, least, 2 * least);
}

/* Ignores a place outside the matrix. */
static void add(struct pattern *p, int64_t row, int64_t col)
{
    if (row < 0 || row >= p->rows || col < 0 || col >= p->cols)
        return;
    if (p->count + 2 > ENTRIES_MAX)
        errx(EXIT_FAILURE, "a structure has more than %d entries", ENTRIES_MAX);
    p->keys[p->count++] = row * p->cols + col;
    if (p->symmetric)
        p->keys[p->count++] = col * p->cols + row;
}

static void scatter_in_row(struct pattern *p, int64_t row, int64_t count)
{
    while (count-- > 0)
        add(p, row, draw_below(&p->seed, p->cols));
}

/* Leaves a run of rows empty, which may be at either end. */
static void scatter(struct pattern *p, int longest_row)
{
    int64_t gap_start = draw_between(&p->seed, -20, p->rows), gap_rows = draw_below(&p->seed, 40);
    for (int64_t row = 0; row < p->rows; row++)
        if (row < gap_start || row >= gap_start + gap_rows)
            scatter_in_row(p, row, draw_between(&p->seed, 0, longest_row));
}

static void uniform(struct pattern *p, int side)
{
    set_square(p, side);
    scatter(p, side < 1000 ? 20 : 60);
}

static void wide(struct pattern *p, int cols)
{
    set_shape(p, draw_between(&p->seed, 45, 90), cols + draw_below(&p->seed, cols));
    scatter(p, 70);
}

static void tall(struct pattern *p, int rows)
{
    set_shape(p, rows + draw_below(&p->seed, 500), draw_between(&p->seed, 1, 40));
    scatter(p, 2);
}

static void tiny(struct pattern *p, int longest_side)
{
    p->rows = draw_between(&p->seed, 1, longest_side);
    p->cols = p->symmetric ? p->rows : draw_between(&p->seed, 1, longest_side);
    for (int64_t row = 0; row < p->rows; row++)
        scatter_in_row(p, row, draw_between(&p->seed, row == 0, p->cols));
}

/* Bit 0 of `sides` gives rows, and bit 1 columns. */
static void empty(struct pattern *p, int sides)
{
    int64_t side = draw_between(&p->seed, 1, 40);
    set_shape(p, sides & 1 ? side : 0, sides & 2 ? side : 0);
}

/* Row lengths and the use of columns both fall off as 1 / rank, and two rows are over half full. */
static void power_law(struct pattern *p, int side)
{
    set_square(p, side);
    for (int64_t row = 0; row < p->rows; row++)
        for (int64_t left = p->cols / 2 / draw_between(&p->seed, 1, p->rows); left > 0; left--)
            add(p, row, draw_below(&p->seed, draw_between(&p->seed, 1, p->cols)));
    for (int i = 0; i < 2; i++)
        scatter_in_row(p, draw_below(&p->seed, p->rows), p->cols);
}

/* One row holds nearly everything, so that it spans the shares of many threads. */
static void long_row(struct pattern *p, int length)
{
    set_shape(p, draw_between(&p->seed, 1, 60), length);
    scatter(p, 4);
    int64_t row = draw_below(&p->seed, p->rows);
    for (int64_t col = 0; col < length; col++)
        add(p, row, col);
}

/* Couples each point of a grid to those that differ by one step along at most `axes` axes. */
static void grid(struct pattern *p, int nx, int ny, int nz, int axes)
{
    p->rows = p->cols = (int64_t)nx * ny * nz;
    for (int64_t row = 0; row < p->rows; row++) {
        for (int step = 0; step < 27; step++) {
            int dx = step % 3 - 1, dy = step / 3 % 3 - 1, dz = step / 9 - 1;
            int64_t x = row % nx + dx, y = row / nx % ny + dy, z = row / nx / ny + dz;
            if (abs(dx) + abs(dy) + abs(dz) <= axes && x >= 0 && x < nx && y >= 0 && y < ny)
                add(p, row, (z * ny + y) * nx + x);
        }
    }
}

static void stencil_2d(struct pattern *p, int side)
{
    grid(p, side + (int)draw_below(&p->seed, 20), side, 1, 1);
}

static void stencil_3d(struct pattern *p, int axes)
{
    grid(p, (int)draw_between(&p->seed, 9, 20), 4, 4, axes);
}

/* Diagonals with a few holes, and a scattered remainder. */
static void banded(struct pattern *p, int side)
{
    set_square(p, side);
    if (!p->symmetric && draw_one_in(&p->seed, 2))
        p->cols += draw_between(&p->seed, -30, 30);
    const int64_t offsets[] = {-draw_between(&p->seed, 3, 60), -1, 0, 1, 2, draw_between(&p->seed, 3, 60)};
    for (int64_t row = 0; row < p->rows; row++) {
        for (size_t i = 0; i < COUNT_OF(offsets); i++)
            if (!draw_one_in(&p->seed, 100))
                add(p, row, row + offsets[i]);
        scatter_in_row(p, row, draw_one_in(&p->seed, 5));
    }
}

/* Most entries are near the diagonal, and the others anywhere. */
static void near_and_far(struct pattern *p, int rows)
{
    set_shape(p, rows, rows < PAST_16_BITS ? 3 * PAST_16_BITS : rows);
    for (int64_t row = 0; row < p->rows; row++) {
        for (int64_t left = draw_between(&p->seed, 0, rows < PAST_16_BITS ? 16 : 1); left > 0; left--)
            add(p, row, row * p->cols / p->rows + draw_between(&p->seed, -100, 100));
        scatter_in_row(p, row, draw_one_in(&p->seed, 8));
    }
    add(p, 0, p->cols - 1);
    add(p, p->rows - 1, 0);
}

static void add_block(struct pattern *p, int64_t first_row, int64_t first_col, int height, int width)
{
    for (int i = 0; i < height * width; i++)
        add(p, first_row + i / width, first_col + i % width);
}

static void blocks(struct pattern *p, int block_side)
{
    int64_t count = draw_between(&p->seed, 100, 200) / block_side;
    p->rows = p->cols = count * block_side;
    for (int64_t row = 0; row < p->rows; row += block_side) {
        if (!draw_one_in(&p->seed, 10))
            add_block(p, row, row, block_side, block_side);
        for (int64_t left = draw_below(&p->seed, 4); left > 0; left--)
            add_block(p, row, draw_below(&p->seed, count) * block_side, block_side, block_side);
    }
}

/* Runs of rows with one pattern. */
static void shared_rows(struct pattern *p, int longest_run)
{
    set_square(p, 120);
    for (int64_t row = 0; row < p->rows;) {
        int run = (int)draw_between(&p->seed, 1, longest_run);
        for (int64_t left = draw_below(&p->seed, 24); left > 0; left--)
            add_block(p, row, draw_below(&p->seed, p->cols), run, 1);
        row += run;
    }
}

/* Runs of adjacent columns of any length, some of them cut short by either edge. */
static void ragged_runs(struct pattern *p, int longest_run)
{
    set_square(p, 60);
    for (int64_t row = 0; row < p->rows; row++) {
        for (int64_t left = draw_between(&p->seed, 2, 6); left > 0; left--)
            add_block(p, row, draw_between(&p->seed, -3, p->cols), 1,
                      (int)draw_between(&p->seed, 1, longest_run));
        add_block(p, row, p->cols - draw_below(&p->seed, 5), 1, 4);
    }
}

static void dense(struct pattern *p, int side)
{
    set_square(p, side);
    add_block(p, 0, 0, (int)p->rows, (int)p->cols);
}

#define PLAIN_AND_SYMMETRIC(name, generate, size, large)                                                     \
    {name, generate, size, false, large},                                                                    \
    {                                                                                                        \
        "symmetric " name, generate, size, true, large                                                       \
    }

const struct structure structure_table[] = {
    PLAIN_AND_SYMMETRIC("uniform", uniform, 130, false),
    PLAIN_AND_SYMMETRIC("banded", banded, 200, false),
    PLAIN_AND_SYMMETRIC("5-point stencil", stencil_2d, 17, false),
    PLAIN_AND_SYMMETRIC("27-point stencil", stencil_3d, 3, false),
    PLAIN_AND_SYMMETRIC("power law", power_law, 500, false),
    PLAIN_AND_SYMMETRIC("2x2 blocks", blocks, 2, false),
    PLAIN_AND_SYMMETRIC("3x3 blocks", blocks, 3, false),
    PLAIN_AND_SYMMETRIC("4x4 blocks", blocks, 4, false),
    PLAIN_AND_SYMMETRIC("5x5 blocks", blocks, 5, false),
    PLAIN_AND_SYMMETRIC("6x6 blocks", blocks, 6, false),
    PLAIN_AND_SYMMETRIC("7x7 blocks", blocks, 7, false),
    PLAIN_AND_SYMMETRIC("8x8 blocks", blocks, 8, false),
    PLAIN_AND_SYMMETRIC("ragged runs", ragged_runs, 9, false),
    PLAIN_AND_SYMMETRIC("dense", dense, 20, false),
    PLAIN_AND_SYMMETRIC("tiny", tiny, 18, false),
    {"shared rows", shared_rows, 9, false, false},
    {"wide", wide, 600, false, false},
    {"tall", tall, 600, false, false},
    {"long row", long_row, 9001, false, false},
    {"1x1", tiny, 1, true, false},
    {"0x0", empty, 0, false, false},
    {"no columns", empty, 1, false, false},
    {"no rows", empty, 2, false, false},
    {"no entries", empty, 3, false, false},
    {"several panels", wide, 2 * PAST_16_BITS, false, true},
    {"wide, near and far", near_and_far, 300, false, true},
    {"very tall", tall, PAST_16_BITS, false, true},
    {"very long row", long_row, PAST_16_BITS + 1, false, true},
    {"large stencil", stencil_2d, 257, true, true},
    PLAIN_AND_SYMMETRIC("near and far", near_and_far, PAST_16_BITS + 3001, true),
    PLAIN_AND_SYMMETRIC("large uniform", uniform, 2300, true),
};
const int structure_count = COUNT_OF(structure_table);

const struct structure *structure_named(const char *name)
{
    for (int i = 0; i < structure_count; i++)
        if (strcmp(structure_table[i].name, name) == 0)
            return &structure_table[i];
    errx(EXIT_FAILURE, "no structure is named %s", name);
}

static int compare_keys(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void structure_generate(const struct structure *structure, struct specimen *specimen)
{
    static int64_t keys[ENTRIES_MAX];
    struct pattern p = {.keys = keys, .symmetric = structure->symmetric, .seed = draw_bits(&specimen->seed)};
    structure->generate(&p, structure->size);
    qsort(keys, p.count, sizeof *keys, compare_keys);

    specimen->rows = p.rows;
    specimen->cols = p.cols;
    specimen->row_ptr = allocate_or_exit(p.rows + 1, sizeof(int64_t));
    specimen->col_idx = allocate_or_exit(p.count, sizeof(int64_t));
    int64_t nnz = 0;
    for (int64_t row = 0, i = 0; row < p.rows; row++) {
        for (; i < p.count && keys[i] < (row + 1) * p.cols; i++)
            if (i == 0 || keys[i] != keys[i - 1])
                specimen->col_idx[nnz++] = keys[i] - row * p.cols;
        specimen->row_ptr[row + 1] = nnz;
    }
    specimen->nnz = nnz;
}
