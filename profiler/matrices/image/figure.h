/* Views of one matrix side by side, on one scale, as a picture or as text. */
#ifndef SPMV_PROFILER_MATRICES_IMAGE_FIGURE_H
#define SPMV_PROFILER_MATRICES_IMAGE_FIGURE_H

#include "profiler/matrices/image/density.h"

#include <stdio.h>

enum { FIGURE_PANELS_MAX = 8, FIGURE_TEXT_BYTES = 128 };

/* A PNG can show only small letters, digits, spaces, commas and points. */
struct figure {
    char title[FIGURE_TEXT_BYTES];
    int panel_count; /* at least 1 */
    struct panel {
        char label[FIGURE_TEXT_BYTES];
        struct density density; /* of the same size in all panels */
    } panels[FIGURE_PANELS_MAX];
};

/* The top of the scale. */
static inline int64_t figure_most(const struct figure *figure)
{
    int64_t most = 1;
    for (int i = 0; i < figure->panel_count; i++)
        most = figure->panels[i].density.most > most ? figure->panels[i].density.most : most;
    return most;
}

/* What the scale counts, such as "entries in each 12 x 12 cell". */
void figure_caption(const struct figure *figure, char caption[FIGURE_TEXT_BYTES]);

/* The cells that suit a panel of this many pixels, so that a lone entry is large enough to see. */
static inline int figure_cells_for(int pixels)
{
    return pixels / 2;
}

/* Each panel's longer side takes at most `pixels`. These fail only for lack of memory, and leave write errors
 * in the stream. */
bool figure_write_png(FILE *stream, const struct figure *figure, int pixels, struct error *error);
bool figure_write_svg(FILE *stream, const struct figure *figure, int pixels, struct error *error);

struct terminal {
    int columns;
    bool unicode; /* block characters in UTF-8, and otherwise plain ASCII */
    bool colour;  /* the codes for 256 colours; only with unicode */
};

/* The most cells with which each of this many panels suits the terminal, if need be on several lines of them.
 */
int figure_cells_in(const struct terminal *terminal, int panel_count);

void figure_write_text(FILE *stream, const struct figure *figure, const struct terminal *terminal);

#endif
