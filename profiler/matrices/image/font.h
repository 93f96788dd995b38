/* Letters drawn with a round pen, so that a picture can have labels at any size without a font file. */
#ifndef SPMV_PROFILER_MATRICES_IMAGE_FONT_H
#define SPMV_PROFILER_MATRICES_IMAGE_FONT_H

/* A glyph's grid has x from 0 to 4. Its y is 0 at the foot of a descender, 2 on the baseline, 7 at the top of
 * small letters and 9 at the top of digits. */
enum { GLYPH_BASELINE = 2, GLYPH_SEGMENTS_MAX = 96 };

struct point {
    double x, y;
};

struct glyph {
    int count;
    struct point segments[GLYPH_SEGMENTS_MAX][2];
};

/* Empty for all but small letters, digits, the comma and the point. */
void glyph_trace(struct glyph *glyph, char character);

/* To the nearest stroke; very large if there is none. */
double glyph_distance(const struct glyph *glyph, struct point point);

#endif
