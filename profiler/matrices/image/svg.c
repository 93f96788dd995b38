/* Text and frames are vectors. The cells are an embedded PNG, far smaller than as many rectangles. */
#include "profiler/matrices/image/layout.h"

#include <stdlib.h>
#include <string.h>

struct document {
    FILE *stream;
    bool out_of_memory;
};

static void write_box(FILE *stream, const char *element, struct box box)
{
    fprintf(stream, "<%s x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", element, box.x, box.y, box.width,
            box.height);
}

static void write_colour(FILE *stream, struct colour colour)
{
    fprintf(stream, " fill=\"#%02x%02x%02x\"", colour.red, colour.green, colour.blue);
}

static void fill(void *context, struct box box, struct colour colour)
{
    const struct document *document = context;
    write_box(document->stream, "rect", box);
    write_colour(document->stream, colour);
    fputs("/>\n", document->stream);
}

static void draw_text(void *context, int x, int y, int size, struct colour colour, const char *text)
{
    const struct document *document = context;
    fprintf(document->stream, "<text x=\"%d\" y=\"%d\" font-size=\"%d\"", x, y, size);
    write_colour(document->stream, colour);
    fputc('>', document->stream);
    for (const char *c = text; *c; c++) {
        if (strchr("<>&", *c))
            fprintf(document->stream, "&#%d;", *c);
        else
            fputc(*c >= ' ' && *c <= '~' ? *c : '?', document->stream);
    }
    fputs("</text>\n", document->stream);
}

static void write_base64(FILE *stream, const uint8_t *bytes, size_t count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t first = 0; first < count; first += 3) {
        uint32_t group = 0;
        for (size_t i = first; i < first + 3; i++)
            group = group << 8 | (i < count ? bytes[i] : 0);
        for (size_t digit = 0; digit < 4; digit++)
            fputc(digit <= count - first ? digits[group >> (18 - 6 * digit) & 63] : '=', stream);
    }
}

/* At full size, since not every viewer can be told to enlarge without blurring. */
static void draw_cells(void *context, struct box box, const struct density *density, int64_t most)
{
    struct document *document = context;
    struct colour *pixels = calloc((size_t)box.width * box.height, sizeof *pixels);
    if (pixels)
        paint_cells(pixels, box.width, density, most, box.width / density->width);
    size_t bytes = 0;
    void *file = pixels ? png_encode(pixels, box.width, box.height, &bytes) : NULL;
    document->out_of_memory |= !file;
    write_box(document->stream, "image", box);
    fputs(" image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\""
          " xlink:href=\"data:image/png;base64,",
          document->stream);
    if (file)
        write_base64(document->stream, file, bytes);
    fputs("\"/>\n", document->stream);
    free(file);
    free(pixels);
}

bool figure_write_svg(FILE *stream, const struct figure *figure, int pixels, struct error *error)
{
    struct box whole = layout_draw(figure, pixels, NULL);
    struct document document = {.stream = stream};
    fprintf(
        stream,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"%d\" "
        "height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"monospace\" shape-rendering=\"crispEdges\">\n",
        whole.width, whole.height, whole.width, whole.height);
    fill(&document, whole, COLOUR_PAPER);
    layout_draw(figure, pixels, &(struct canvas){fill, draw_text, draw_cells, &document});
    fputs("</svg>\n", stream);
    return !document.out_of_memory || FAIL(error, ERROR_NO_MEMORY, "out of memory for the picture");
}
