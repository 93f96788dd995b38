#include "profiler/matrices/image/layout.h"

#include "kernels/base/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct colour ink = {34, 34, 40}, faint_ink = {96, 96, 106}, frame = {176, 176, 186};

struct layout {
    const struct figure *figure;
    const struct canvas *canvas;
    int unit;         /* the size of ordinary text, which all spacing follows */
    struct box whole; /* of what has been drawn */
};

static void include(struct layout *layout, struct box box)
{
    layout->whole.width = (int)max64(layout->whole.width, box.x + box.width);
    layout->whole.height = (int)max64(layout->whole.height, box.y + box.height);
}

static void fill(struct layout *layout, struct box box, struct colour colour)
{
    include(layout, box);
    if (layout->canvas)
        layout->canvas->fill(layout->canvas->context, box, colour);
}

static int text_width(int size, const char *text)
{
    return (int)ceil(CHARACTER_WIDTH * size * (double)strlen(text));
}

static void write_text(struct layout *layout, int x, int y, int size, struct colour colour, const char *text)
{
    include(layout, (struct box){x, y, text_width(size, text), 0});
    if (layout->canvas)
        layout->canvas->text(layout->canvas->context, x, y, size, colour, text);
}

static struct box grown(struct box box, int pixels)
{
    return (struct box){box.x - pixels, box.y - pixels, box.width + 2 * pixels, box.height + 2 * pixels};
}

/* A gap inside the frame keeps it apart from entries in the first and last rows and columns. */
static void draw_panel(struct layout *layout, const struct panel *panel, struct box box)
{
    int line = (int)max64(1, layout->unit / 20);
    write_text(layout, box.x - 3 * line, box.y - layout->unit * 4 / 5, layout->unit * 9 / 8, ink,
               panel->label);
    fill(layout, grown(box, 3 * line), frame);
    fill(layout, grown(box, 2 * line), COLOUR_PAPER);
    if (layout->canvas)
        layout->canvas->cells(layout->canvas->context, box, &panel->density, figure_most(layout->figure));
}

/* Up to four abreast in even lines; strips are stacked. */
static int panels_abreast(const struct figure *figure)
{
    const struct density *density = &figure->panels[0].density;
    if (density->width > 3 * density->height)
        return 1;
    return (int)divide_up(figure->panel_count, divide_up(figure->panel_count, 4));
}

static void draw_panels(struct layout *layout, int left, int top, int pixels)
{
    const struct figure *figure = layout->figure;
    const struct density *density = &figure->panels[0].density;
    int zoom = (int)max64(1, pixels / max64(density->width, density->height));
    struct box box = {.width = zoom * density->width, .height = zoom * density->height};
    int slot_width = box.width;
    for (int i = 0; i < figure->panel_count; i++)
        slot_width = (int)max64(slot_width, text_width(layout->unit * 9 / 8, figure->panels[i].label));
    int abreast = panels_abreast(figure);
    for (int i = 0; i < figure->panel_count; i++) {
        box.x = left + i % abreast * (slot_width + 2 * layout->unit);
        box.y = top + i / abreast * (box.height + 3 * layout->unit);
        draw_panel(layout, &figure->panels[i], box);
    }
}

/* Marks a count, and returns where its number begins; or -1 if that does not fit between the two limits. */
static int draw_tick(struct layout *layout, struct box bar, int64_t count, int clear_from, int clear_to)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, count);
    int width = text_width(layout->unit, number);
    int x = bar.x + (int)lround(palette_level(count, figure_most(layout->figure)) * (bar.width - 1));
    int left = (int)min64(max64(bar.x, x - width / 2), bar.x + bar.width - width);
    if (left < clear_from || left + width > clear_to)
        return -1;
    fill(layout, (struct box){x, bar.y + bar.height, 1, layout->unit / 4}, faint_ink);
    write_text(layout, left, bar.y + bar.height + layout->unit * 5 / 4, layout->unit, faint_ink, number);
    return left;
}

/* The ends, and between them as many of 2, 5, 10, 20... as have room; over a wide range only powers of ten.
 */
static void draw_ticks(struct layout *layout, struct box bar)
{
    static const int steps[] = {1, 2, 5};
    int64_t most = figure_most(layout->figure);
    int clear_to = draw_tick(layout, bar, most, 0, INT32_MAX) - layout->unit / 2;
    int clear_from = 0;
    int digits = 1;
    for (int64_t power = 1; power < most; power *= 10, digits++)
        for (size_t i = 0; i < (most > 1000 ? 1 : COUNT_OF(steps)) && power * steps[i] < most; i++) {
            int left = draw_tick(layout, bar, power * steps[i], clear_from, clear_to);
            if (left >= 0)
                clear_from = left + (int)(CHARACTER_WIDTH * layout->unit * (digits + 1));
        }
}

static void draw_legend(struct layout *layout, int left, int top)
{
    char caption[FIGURE_TEXT_BYTES];
    figure_caption(layout->figure, caption);
    int unit = layout->unit;
    if (figure_most(layout->figure) == 1) {
        fill(layout, (struct box){left, top, unit, unit}, palette_colour(1));
        write_text(layout, left + unit * 3 / 2, top + unit * 7 / 8, unit, faint_ink, caption);
        return;
    }
    write_text(layout, left, top + unit * 3 / 4, unit, faint_ink, caption);
    struct box bar = {left, top + unit * 5 / 4, 22 * unit, unit * 3 / 4};
    for (int x = 0; x < bar.width; x++)
        fill(layout, (struct box){bar.x + x, bar.y, 1, bar.height},
             palette_colour((double)x / (bar.width - 1)));
    draw_ticks(layout, bar);
}

struct box layout_draw(const struct figure *figure, int pixels, const struct canvas *canvas)
{
    struct layout layout = {figure, canvas, .unit = (int)max64(13, pixels / 32)};
    int unit = layout.unit;
    int margin = unit * 3 / 2;
    write_text(&layout, margin, margin + unit * 3 / 4, unit, faint_ink, figure->title);
    draw_panels(&layout, margin + 3 * (int)max64(1, unit / 20), margin + unit * 7 / 2, pixels);
    draw_legend(&layout, margin, layout.whole.height + unit);
    return (struct box){0, 0, layout.whole.width + margin, layout.whole.height + margin};
}

void figure_caption(const struct figure *figure, char caption[FIGURE_TEXT_BYTES])
{
    int64_t side = figure->panels[0].density.cell_side;
    bool single = figure_most(figure) == 1;
    if (side == 1)
        snprintf(caption, FIGURE_TEXT_BYTES, single ? "an entry" : "entries in each place");
    else
        snprintf(caption, FIGURE_TEXT_BYTES, "%s %" PRId64 " x %" PRId64 " cell",
                 single ? "one entry in a" : "entries in each", side, side);
}

void paint_cells(struct colour *pixels, int64_t stride, const struct density *density, int64_t most, int zoom)
{
    struct colour shades[256];
    for (size_t i = 0; i < COUNT_OF(shades); i++)
        shades[i] = palette_colour((double)i / 255);
    for (int y = 0; y < density->height; y++) {
        struct colour *line = pixels + (int64_t)y * zoom * stride;
        for (int x = 0; x < density->width; x++) {
            int64_t count = density_at(density, x, y);
            struct colour colour =
                count > 0 ? shades[lround(255 * palette_level(count, most))] : COLOUR_PAPER;
            for (int i = 0; i < zoom; i++)
                line[x * zoom + i] = colour;
        }
        for (int i = 1; i < zoom; i++)
            memcpy(line + i * stride, line, (size_t)density->width * zoom * sizeof *line);
    }
}
