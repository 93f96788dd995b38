/* spmv spy */
#include "client/command/cli/output.h"
#include "client/command/matrix/reorder/list.h"
#include "client/command/matrix/subject.h"
#include "kernels/base/numbers.h"
#include "profiler/json/fields.h"
#include "profiler/json/request.h"
#include "profiler/matrices/image/figure.h"
#include "store/files/file.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_PIXELS = 512,
    DEFAULT_JSON_CELLS = 64,
    DEFAULT_COLUMNS = 80,
    SIZE_LEAST = 4,
    SIZE_MOST = 4096
};

_Static_assert((int)REORDER_METHOD_COUNT <= (int)FIGURE_PANELS_MAX, "a figure can show every ordering");

struct settings {
    struct ordering_list orderings;
    const char *output_path;
    int size;
};

struct drawing {
    const struct settings *settings;
    int pixels;
    struct terminal terminal;
    struct figure figure;
};

static bool locale_is_utf8(void)
{
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale)
        return false;
    bool utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return utf8;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

/* Returns the most cells that let a square panel show whole, with its label, the title and the legend. */
static int look_at_terminal(struct terminal *terminal)
{
    enum { OTHER_LINES = 6, FEWEST_LINES = 12 };
    struct winsize window = {0};
    bool is_terminal = isatty(STDOUT_FILENO);
    if (is_terminal)
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    double wanted = option_number(variable("COLUMNS"));
    terminal->columns = wanted >= 1 && wanted <= SIZE_MOST ? (int)wanted
                        : window.ws_col > 0                ? (int)min64(window.ws_col, SIZE_MOST)
                                                           : DEFAULT_COLUMNS;
    terminal->unicode = locale_is_utf8();
    terminal->colour =
        is_terminal && terminal->unicode && !*variable("NO_COLOR") && strcmp(variable("TERM"), "dumb") != 0;
    return window.ws_row > 0 ? 2 * (int)max64(FEWEST_LINES, window.ws_row - OTHER_LINES) : SIZE_MOST;
}

static int choose_cells(struct drawing *drawing, const struct invocation *invocation, const struct csr *a,
                        int panel_count)
{
    int size = drawing->settings->size;
    if (invocation->format == OUTPUT_JSON)
        return size ? size : DEFAULT_JSON_CELLS;
    drawing->pixels = size ? size : DEFAULT_PIXELS;
    if (drawing->settings->output_path)
        return figure_cells_for(drawing->pixels);
    int cells_down = look_at_terminal(&drawing->terminal);
    int cells_across = figure_cells_in(&drawing->terminal, panel_count);
    if (size)
        return (int)min64(size, cells_across);
    double flatness = a->cols > a->rows ? (double)a->cols / (double)max64(1, a->rows) : 1;
    return cells_down * flatness < cells_across ? (int)(cells_down * flatness) : cells_across;
}

static bool add_panel(struct figure *figure, enum reorder_method method, const struct csr *a, int cells,
                      int threads, struct error *error)
{
    struct panel *panel = &figure->panels[figure->panel_count++];
    snprintf(panel->label, sizeof panel->label, "%s", reorder_method_names[method]);
    struct reordering reordering = {0};
    bool ok =
        (method == REORDER_NONE || reorder_compute(&reordering, method, a, threads, error)) &&
        density_compute(&panel->density, a, reordering.order, reordering.new_col, cells, threads, error);
    reorder_free(&reordering);
    return ok;
}

static json_t *panel_to_json(const struct panel *panel)
{
    const struct density *density = &panel->density;
    json_t *lines = json_array();
    for (int y = 0; y < density->height; y++) {
        json_t *line = json_array();
        for (int x = 0; x < density->width; x++)
            line = with_element(line, json_integer(density_at(density, x, y)));
        lines = with_element(lines, line);
    }
    return with_member(json_pack("{s:s}", "ordering", panel->label), "counts", lines);
}

static json_t *figure_to_json(const struct figure *figure, const struct csr *a)
{
    json_t *panels = json_array();
    for (int i = 0; i < figure->panel_count; i++)
        panels = with_element(panels, panel_to_json(&figure->panels[i]));
    json_t *json = json_pack("{s:I}", "cell_side", (json_int_t)figure->panels[0].density.cell_side);
    return with_member(with_csr_outline(json, a), "panels", panels);
}

static bool print_picture(FILE *stream, const void *context, struct error *error)
{
    const struct drawing *drawing = context;
    bool svg = file_has_extension(drawing->settings->output_path, ".svg");
    return (svg ? figure_write_svg : figure_write_png)(stream, &drawing->figure, drawing->pixels, error);
}

static bool show(const struct drawing *drawing, const struct invocation *invocation, const struct csr *a,
                 struct error *error)
{
    if (invocation->format == OUTPUT_JSON)
        return print_json(figure_to_json(&drawing->figure, a), error);
    if (drawing->settings->output_path)
        return file_write(drawing->settings->output_path, invocation->operands, print_picture, drawing,
                          error);
    figure_write_text(stdout, &drawing->figure, &drawing->terminal);
    return true;
}

static bool spy(const struct invocation *invocation, struct matrix *matrix, struct error *error)
{
    const struct csr *a = &matrix->csr;
    struct drawing drawing = {.settings = invocation->settings};
    struct figure *figure = &drawing.figure;
    struct ordering_list orderings;
    struct share share;
    share_detect(&share, invocation->common.threads);
    snprintf(figure->title, sizeof figure->title, "%.*s", FIGURE_TEXT_BYTES - 1, spell_shape(a).text);
    bool ok = ordering_list_resolve(&drawing.settings->orderings, &orderings, error);
    int cells = choose_cells(&drawing, invocation, a, orderings.count);
    for (int i = 0; ok && i < orderings.count; i++)
        ok = add_panel(figure, orderings.methods[i], a, cells, share.threads, error);
    ok = ok && show(&drawing, invocation, a, error);
    for (int i = 0; i < figure->panel_count; i++)
        density_free(&figure->panels[i].density);
    return ok;
}

static bool check_usage(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    const char *path = settings->output_path;
    if (path && invocation->format == OUTPUT_JSON)
        return FAIL(error, ERROR_INVALID, "--json and --output exclude each other");
    return !path || file_has_extension(path, ".png") || file_has_extension(path, ".svg") ||
           FAIL(error, ERROR_INVALID, "--output takes a name that ends in .png or .svg, not '%s'", path);
}

static bool run_spy(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    return (!settings->output_path || file_check(settings->output_path, invocation->operands, error)) &&
           with_matrix(invocation, spy, error);
}

const struct subcommand spy_subcommand = {
    .name = "spy",
    ONE_MATRIX_FILE,
    .options = OPTIONS(OWN("orderings", "NAME,...", "draw it under each of these (default: none)",
                           take_ordering, offsetof(struct settings, orderings), .takes_each = true),
                       OWN("output", "FILE", "write a heat map, as .png or .svg", take_text,
                           offsetof(struct settings, output_path)),
                       OWN("size", "N", "a panel's most pixels (default: 512), or cells", take_int,
                           offsetof(struct settings, size), .least = SIZE_LEAST, .most = SIZE_MOST),
                       &threads_option, &json_option),
    .settings_bytes = sizeof(struct settings),
    .check = check_usage,
    .run = run_spy,
    .summary = "draw the pattern of a matrix",
    .description =
        "Counts the entries in each square cell of a grid, and draws the counts on a logarithmic scale: "
        "in the terminal, or in a picture. Several orderings stand side by side, on one scale.",
    .more_help = help_orderings,
    .example = "spmv spy A.mtx --orderings none,rcm,metis --output A.png",
};
