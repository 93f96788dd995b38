/* A straight line through lightness and hue in Ottosson's Oklab space, with a chroma that sRGB can show. */
#include "profiler/matrices/image/palette.h"

#include <math.h>

static uint8_t encode_srgb(double linear)
{
    linear = fmin(1, fmax(0, linear));
    return (uint8_t)lround(255 *
                           (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

static struct colour from_oklab(double lightness, double a, double b)
{
    double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return (struct colour){encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                           encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                           encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

struct colour palette_colour(double level)
{
    double lightness = 0.80 - 0.60 * level;
    double chroma = 0.14 - 0.06 * level + 0.07 * sin(M_PI * level);
    double hue = (75 - 150 * level) * M_PI / 180;
    return from_oklab(lightness, chroma * cos(hue), chroma * sin(hue));
}

double palette_level(int64_t count, int64_t most)
{
    return most > 1 ? log((double)count) / log((double)most) : 1;
}
