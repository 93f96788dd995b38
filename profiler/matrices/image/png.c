#include "profiler/matrices/image/font.h"
#include "profiler/matrices/image/layout.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

struct raster {
    int width, height;
    struct colour *pixels;
};

static struct colour *pixel_at(const struct raster *raster, int x, int y)
{
    return raster->pixels + (int64_t)y * raster->width + x;
}

static void fill(void *context, struct box box, struct colour colour)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            *pixel_at(context, x, y) = colour;
}

static void blend(struct colour *pixel, struct colour ink, double cover)
{
    pixel->red = (uint8_t)lround(pixel->red + cover * (ink.red - pixel->red));
    pixel->green = (uint8_t)lround(pixel->green + cover * (ink.green - pixel->green));
    pixel->blue = (uint8_t)lround(pixel->blue + cover * (ink.blue - pixel->blue));
}

/* A pixel is covered in proportion as the pen's edge passes its centre. Margins keep all text within the
 * raster. */
static void draw_glyph(const struct raster *raster, double left, int baseline, int size, struct colour colour,
                       char character)
{
    struct glyph glyph;
    glyph_trace(&glyph, character);
    double scale = size / 10.0;
    double pen_radius = size / 22.0;
    for (int y = baseline - size; y < baseline + size / 3; y++)
        for (int x = (int)left - 1; x < (int)(left + CHARACTER_WIDTH * size) + 1; x++) {
            struct point point = {(x + 0.5 - left) / scale - 1, GLYPH_BASELINE + (baseline - 1 - y) / scale};
            double cover = pen_radius + 0.5 - scale * glyph_distance(&glyph, point);
            blend(pixel_at(raster, x, y), colour, fmin(1, fmax(0, cover)));
        }
}

static void draw_text(void *context, int x, int y, int size, struct colour colour, const char *text)
{
    for (int i = 0; text[i]; i++)
        draw_glyph(context, x + i * CHARACTER_WIDTH * size, y, size, colour, text[i]);
}

static void draw_cells(void *context, struct box box, const struct density *density, int64_t most)
{
    const struct raster *raster = context;
    paint_cells(pixel_at(raster, box.x, box.y), raster->width, density, most, box.width / density->width);
}

void *png_encode(const struct colour *pixels, int width, int height, size_t *bytes)
{
    _Static_assert(sizeof *pixels == 3, "pixels are passed to libpng as they are");
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *file = malloc(room);
    if (file && png_image_write_to_memory(&image, file, &room, 0, pixels, 0, NULL)) {
        *bytes = room;
        return file;
    }
    free(file);
    return NULL;
}

bool figure_write_png(FILE *stream, const struct figure *figure, int pixels, struct error *error)
{
    struct box whole = layout_draw(figure, pixels, NULL);
    struct raster raster = {whole.width, whole.height,
                            calloc((size_t)whole.width * whole.height, sizeof *raster.pixels)};
    if (!raster.pixels)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the picture");
    fill(&raster, whole, COLOUR_PAPER);
    layout_draw(figure, pixels, &(struct canvas){fill, draw_text, draw_cells, &raster});
    size_t bytes = 0;
    void *file = png_encode(raster.pixels, raster.width, raster.height, &bytes);
    free(raster.pixels);
    if (!file)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the picture");
    fwrite(file, 1, bytes, stream);
    free(file);
    return true;
}
