/* A figure in characters. One is about twice as high as wide, so it stands for two cells, one above the
 * other. In colour it shows both, as a half block; otherwise it has the shade of the fuller. */
#include "kernels/base/numbers.h"
#include "profiler/matrices/image/figure.h"
#include "profiler/matrices/image/palette.h"

#include <inttypes.h>
#include <math.h>

enum { FRAME_COLUMNS = 2, GAP_COLUMNS = 2, FEWEST_CELLS = 22, LABEL_COLUMNS = 6, SHADES = 4, WHITE = 231 };

#define RESET "\033[0m"

static const struct alphabet {
    const char *top[2], *bottom[2], *across, *down;
    const char *shades[SHADES];
} ascii = {{"+", "+"}, {"+", "+"}, "-", "|", {".", ":", "*", "#"}},
  unicode = {{"┌", "┐"}, {"└", "┘"}, "─", "│", {"░", "▒", "▓", "█"}};

struct page {
    FILE *stream;
    const struct figure *figure;
    const struct alphabet *alphabet;
    bool colour;
    int zoom;          /* columns for each cell */
    int width, height; /* of a panel within its frame, in characters */
};

static int columns_for_each(const struct terminal *terminal, int abreast)
{
    return (terminal->columns + GAP_COLUMNS) / abreast - GAP_COLUMNS - FRAME_COLUMNS;
}

int figure_cells_in(const struct terminal *terminal, int panel_count)
{
    int abreast = panel_count;
    for (int lines = 2; abreast > 1 && columns_for_each(terminal, abreast) < FEWEST_CELLS; lines++)
        abreast = (int)divide_up(panel_count, lines);
    return (int)max64(1, columns_for_each(terminal, abreast));
}

/* The nearest in the terminal's cube of 6 x 6 x 6 colours, whose steps are 0, 95, 135 and so on. */
static int colour_code(int64_t count, int64_t most)
{
    if (count == 0)
        return WHITE;
    struct colour colour = palette_colour(palette_level(count, most));
    const int parts[] = {colour.red, colour.green, colour.blue};
    int code = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        code = 6 * code + (parts[i] < 48 ? 0 : parts[i] < 115 ? 1 : (parts[i] - 35) / 40);
    return 16 + code;
}

static int shade_of(int64_t count, int64_t most)
{
    return (int)min64(SHADES - 1, (int64_t)(SHADES * palette_level(count, most)));
}

static void write_counts(const struct page *page, int64_t upper, int64_t lower)
{
    int64_t most = figure_most(page->figure);
    int64_t fuller = max64(upper, lower);
    if (page->colour)
        fprintf(page->stream, "\033[38;5;%d;48;5;%dm▀", colour_code(upper, most), colour_code(lower, most));
    else
        fputs(fuller > 0 ? page->alphabet->shades[shade_of(fuller, most)] : " ", page->stream);
}

static int64_t count_at(const struct page *page, const struct density *density, int column, int half_line)
{
    int x = column / page->zoom, y = half_line / page->zoom;
    return y < density->height ? density_at(density, x, y) : 0;
}

/* Line -1 is the top of the frame, and line page->height its bottom. */
static void write_panel_line(const struct page *page, const struct density *density, int line)
{
    const struct alphabet *alphabet = page->alphabet;
    const char *const *corners = line < 0 ? alphabet->top : line == page->height ? alphabet->bottom : NULL;
    fputs(corners ? corners[0] : alphabet->down, page->stream);
    for (int column = 0; column < page->width; column++) {
        if (corners)
            fputs(alphabet->across, page->stream);
        else
            write_counts(page, count_at(page, density, column, 2 * line),
                         count_at(page, density, column, 2 * line + 1));
    }
    fprintf(page->stream, "%s%s", page->colour && !corners ? RESET : "",
            corners ? corners[1] : alphabet->down);
}

static void write_panels(const struct page *page, const struct panel *panels, int count)
{
    int framed = page->width + FRAME_COLUMNS;
    int slot = (int)max64(framed, LABEL_COLUMNS);
    for (int i = 0; i < count; i++)
        fprintf(page->stream, "%-*.*s", i + 1 < count ? slot + GAP_COLUMNS : 0, slot, panels[i].label);
    fputc('\n', page->stream);
    for (int line = -1; line <= page->height; line++) {
        for (int i = 0; i < count; i++) {
            fprintf(page->stream, "%*s", i > 0 ? slot - framed + GAP_COLUMNS : 0, "");
            write_panel_line(page, &panels[i].density, line);
        }
        fputc('\n', page->stream);
    }
}

/* Each shade with the least count that has it. */
static void write_legend(const struct page *page)
{
    char caption[FIGURE_TEXT_BYTES];
    figure_caption(page->figure, caption);
    int64_t most = figure_most(page->figure);
    fprintf(page->stream, "%s:", caption);
    int64_t previous = 0;
    for (int shade = 0; shade < SHADES; shade++) {
        int64_t count = (int64_t)ceil(pow((double)most, (double)shade / SHADES) - 1e-9);
        if (count == previous)
            continue;
        previous = count;
        fputs("  ", page->stream);
        write_counts(page, count, count);
        fprintf(page->stream, "%s %" PRId64, page->colour ? RESET : "", count);
    }
    if (previous < most)
        fprintf(page->stream, " to %" PRId64, most);
    fputc('\n', page->stream);
}

void figure_write_text(FILE *stream, const struct figure *figure, const struct terminal *terminal)
{
    const struct density *density = &figure->panels[0].density;
    /* Two columns give each row of a small matrix a line of its own. */
    bool small = density->cell_side == 1 && density->height <= terminal->columns / 2 &&
                 2 * density->width <= figure_cells_in(terminal, figure->panel_count);
    struct page page = {stream, figure, terminal->unicode ? &unicode : &ascii, terminal->colour,
                        .zoom = small ? 2 : 1};
    page.width = page.zoom * density->width;
    page.height = (page.zoom * density->height + 1) / 2;
    int64_t slot = max64(page.width + FRAME_COLUMNS, LABEL_COLUMNS) + GAP_COLUMNS;
    int abreast = (int)max64(1, (terminal->columns + GAP_COLUMNS) / slot);
    fprintf(stream, "%s\n", figure->title);
    for (int first = 0; first < figure->panel_count; first += abreast)
        write_panels(&page, figure->panels + first, (int)min64(abreast, figure->panel_count - first));
    write_legend(&page);
}
