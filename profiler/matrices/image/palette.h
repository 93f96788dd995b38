/* The colours of a heat map. */
#ifndef SPMV_PROFILER_MATRICES_IMAGE_PALETTE_H
#define SPMV_PROFILER_MATRICES_IMAGE_PALETTE_H

#include <stdint.h>

struct colour {
    uint8_t red, green, blue; /* sRGB */
};

#define COLOUR_PAPER ((struct colour){255, 255, 255})

/* From amber at level 0, which still stands out from paper, to a violet black at 1. Lightness falls evenly to
 * the eye, so the order survives grey print and colour blindness. */
struct colour palette_colour(double level);

/* The logarithmic place of a count between 1 and `most`. It is 1 if those are the same. */
double palette_level(int64_t count, int64_t most);

#endif
