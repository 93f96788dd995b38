/* Where the parts of a figure go. PNG and SVG draw the same layout, each with its own three operations. */
#ifndef SPMV_PROFILER_MATRICES_IMAGE_LAYOUT_H
#define SPMV_PROFILER_MATRICES_IMAGE_LAYOUT_H

#include "profiler/matrices/image/figure.h"
#include "profiler/matrices/image/palette.h"

/* In pixels, from the top left. */
struct box {
    int x, y, width, height;
};

/* Text is laid out as if every character were this share of its size wide. */
#define CHARACTER_WIDTH 0.6

struct canvas {
    void (*fill)(void *context, struct box box, struct colour colour);
    /* `y` is the baseline, and `size` the height of a line. */
    void (*text)(void *context, int x, int y, int size, struct colour colour, const char *text);
    /* The box is a whole number of pixels for each cell. */
    void (*cells)(void *context, struct box box, const struct density *density, int64_t most);
    void *context;
};

/* Returns the whole picture's box. With no canvas it only measures. */
struct box layout_draw(const struct figure *figure, int pixels, const struct canvas *canvas);

/* Fills width x height colours, with `zoom` pixels along each side of a cell. */
void paint_cells(struct colour *pixels, int64_t stride, const struct density *density, int64_t most,
                 int zoom);

/* Returns the bytes of a PNG file, to be freed, or NULL. */
void *png_encode(const struct colour *pixels, int width, int height, size_t *bytes);

#endif
