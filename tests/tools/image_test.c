/* The density grid, the palette, and the pixels of a picture. */
#include "kernels/base/numbers.h"
#include "profiler/matrices/image/font.h"
#include "profiler/matrices/image/layout.h"
#include "tests/support/draw.h"
#include "tests/support/guarded.h"

#include <math.h>
#include <png.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void cells_count_the_entries_under_an_ordering(void **state)
{
    (void)state;
    enum { ROWS = 20001, COLS = 7001, PER_ROW = 8, SIDE = 201, WIDTH = 35, HEIGHT = 100 };
    static int32_t row_ptr[ROWS + 1], col_idx[ROWS * PER_ROW], order[ROWS], new_col[COLS];
    static int64_t expected[HEIGHT][WIDTH];
    uint64_t seed = 1;
    for (int32_t col = 0; col < COLS; col++)
        new_col[col] = (col + 1000) % COLS;
    for (int32_t row = 0; row < ROWS; row++) {
        order[(row + 500) % ROWS] = row;
        row_ptr[row + 1] = (row + 1) * PER_ROW;
        for (int32_t entry = row_ptr[row]; entry < row_ptr[row + 1]; entry++) {
            col_idx[entry] = (int32_t)draw_below(&seed, row % COLS + 1);
            expected[(row + 500) % ROWS / SIDE][new_col[col_idx[entry]] / SIDE]++;
        }
    }
    struct csr a = {ROWS, COLS, row_ptr[ROWS], row_ptr, .col_idx = col_idx};
    for (int threads = 1; threads <= 3; threads += 2) {
        struct density density;
        assert_true(density_compute(&density, &a, order, new_col, HEIGHT, threads, NULL));
        assert_int_equal(density.cell_side, SIDE);
        assert_int_equal(density.width, WIDTH);
        assert_int_equal(density.height, HEIGHT);
        assert_memory_equal(density.counts, expected, sizeof expected);
        int64_t most = 0;
        for (int cell = 0; cell < WIDTH * HEIGHT; cell++)
            most = max64(most, density.counts[cell]);
        assert_int_equal(density.most, most);
        density_free(&density);
    }
}

static double luminance(struct colour colour)
{
    return 0.2126 * pow(colour.red / 255.0, 2.2) + 0.7152 * pow(colour.green / 255.0, 2.2) +
           0.0722 * pow(colour.blue / 255.0, 2.2);
}

static void the_scale_is_logarithmic_and_darkens_throughout(void **state)
{
    (void)state;
    assert_true(fabs(palette_level(10, 1000) - 1.0 / 3) < 1e-12);
    assert_true(luminance(palette_colour(0)) < 0.6);
    for (int step = 0; step < 32; step++)
        assert_true(luminance(palette_colour((step + 1) / 32.0)) < luminance(palette_colour(step / 32.0)));
}

static void the_font_has_what_labels_use(void **state)
{
    (void)state;
    struct glyph glyph;
    for (const char *c = "abcdefghijklmnopqrstuvwxyz0123456789,."; *c; c++) {
        glyph_trace(&glyph, *c);
        assert_in_range(glyph.count, 1, GLYPH_SEGMENTS_MAX);
    }
}

static void ignore_fill(void *context, struct box box, struct colour colour)
{
    (void)context, (void)box, (void)colour;
}

static void ignore_text(void *context, int x, int y, int size, struct colour colour, const char *text)
{
    (void)context, (void)x, (void)y, (void)size, (void)colour, (void)text;
}

static void note_box(void *context, struct box box, const struct density *density, int64_t most)
{
    (void)density, (void)most;
    *(struct box *)context = box;
}

static struct colour *draw_and_decode(const struct figure *figure, int pixels, png_image *image)
{
    char *file = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&file, &bytes);
    assert_true(figure_write_png(stream, figure, pixels, NULL));
    fclose(stream);
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(image, file, bytes));
    image->format = PNG_FORMAT_RGB;
    struct colour *colours = allocate_or_exit((int64_t)image->width * image->height, sizeof *colours);
    assert_true(png_image_finish_read(image, NULL, colours, 0, NULL));
    free(file);
    return colours;
}

/* Row 0 has a thousand entries in its first cell, and the last row one in its last. */
static void a_lone_entry_shows_in_a_panel_of_the_matrix_s_shape(void **state)
{
    (void)state;
    enum { ROWS = 64000, COLS = 128000, PIXELS = 256 };
    static int32_t row_ptr[ROWS + 1], col_idx[1001];
    for (int32_t row = 1; row <= ROWS; row++)
        row_ptr[row] = 1000 + (row == ROWS);
    for (int32_t entry = 0; entry <= 1000; entry++)
        col_idx[entry] = entry < 1000 ? entry : COLS - 1;
    struct figure figure = {"a title", 1, {{.label = "none"}}};
    struct csr a = {ROWS, COLS, 1001, row_ptr, .col_idx = col_idx};
    assert_true(
        density_compute(&figure.panels[0].density, &a, NULL, NULL, figure_cells_for(PIXELS), 1, NULL));
    struct box box = {0};
    layout_draw(&figure, PIXELS, &(struct canvas){ignore_fill, ignore_text, note_box, &box});
    assert_int_equal(box.width, PIXELS);
    assert_int_equal(box.height, PIXELS / 2);

    png_image image;
    struct colour *colours = draw_and_decode(&figure, PIXELS, &image);
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++) {
            struct colour expected = x < 2 && y < 2                              ? palette_colour(1)
                                     : x >= box.width - 2 && y >= box.height - 2 ? palette_colour(0)
                                                                                 : COLOUR_PAPER;
            assert_memory_equal(&colours[(box.y + y) * image.width + box.x + x], &expected, sizeof expected);
        }
    free(colours);
    density_free(&figure.panels[0].density);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_count_the_entries_under_an_ordering),
        cmocka_unit_test(the_scale_is_logarithmic_and_darkens_throughout),
        cmocka_unit_test(the_font_has_what_labels_use),
        cmocka_unit_test(a_lone_entry_shows_in_a_panel_of_the_matrix_s_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
