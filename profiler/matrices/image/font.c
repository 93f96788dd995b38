#include "profiler/matrices/image/font.h"

#include <math.h>
#include <stdbool.h>

/* Two digits are a point. The pen goes from each to the next, and is lifted at a space. A point after '~' is
 * not visited, but bends the line into a parabola. */
static const char *const strokes[128] = {
    ['a'] = "1727~474542 4525~0503~0222~3243",
    ['b'] = "0902 06~1727~4745~4222~1203",
    ['c'] = "46~3727~0705~0222~3243",
    ['d'] = "4942 46~3727~0705~0222~3243",
    ['e'] = "0545~4727~0705~022242",
    ['f'] = "4939~292722 0747",
    ['g'] = "4742~402010 46~3727~0705~0222~3243",
    ['h'] = "0902 06~1727~474542",
    ['i'] = "172722 1232 2929",
    ['j'] = "173732~3010 3939",
    ['k'] = "0902 3704 1542",
    ['l'] = "192923~223242",
    ['m'] = "0702 06~0717~272622 26~2737~474642",
    ['n'] = "0702 06~1727~474542",
    ['o'] = "27~0705~0222~4245~4727",
    ['p'] = "0700 06~1727~4745~4222~1203",
    ['q'] = "4740 46~3727~0705~0222~3243",
    ['r'] = "1712 15~273747",
    ['s'] = "4727~0706~0525~4543~422202",
    ['t'] = "1914~123242 0747",
    ['u'] = "0704~0222~3243 4742",
    ['v'] = "072247",
    ['w'] = "0712253247",
    ['x'] = "0742 4702",
    ['y'] = "0722 4722~1000",
    ['z'] = "07470242",
    ['0'] = "29~090605~0222~424546~4929",
    ['1'] = "182922 0242",
    ['2'] = "08~1929~4947~46350242",
    ['3'] = "0929~4948~462616 26~4644~422202",
    ['4'] = "32390444",
    ['5'] = "49090626~4644~422202",
    ['6'] = "39~090504~0222~4244~4626~0604",
    ['7'] = "094912",
    ['8'] = "26~0607~0929~4947~4626~0604~0222~4244~4626",
    ['9'] = "12~424647~4929~0907~0525~4547",
    [','] = "2211",
    ['.'] = "2222",
};

static struct point point_at(const char *digits)
{
    return (struct point){digits[0] - '0', digits[1] - '0'};
}

static struct point between(struct point from, struct point to, double share)
{
    return (struct point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static void line_to(struct glyph *glyph, struct point *pen, struct point end)
{
    glyph->segments[glyph->count][0] = *pen;
    glyph->segments[glyph->count++][1] = *pen = end;
}

static void curve_to(struct glyph *glyph, struct point *pen, struct point control, struct point end)
{
    enum { STEPS = 8 };
    struct point start = *pen;
    for (int step = 1; step <= STEPS; step++) {
        double share = (double)step / STEPS;
        line_to(glyph, pen, between(between(start, control, share), between(control, end, share), share));
    }
}

void glyph_trace(struct glyph *glyph, char character)
{
    glyph->count = 0;
    const char *path = (unsigned char)character < 128 ? strokes[(unsigned char)character] : 0;
    struct point pen = {0};
    for (bool lifted = true; path && *path;) {
        if (*path == ' ') {
            lifted = true;
            path++;
        } else if (*path == '~') {
            curve_to(glyph, &pen, point_at(path + 1), point_at(path + 3));
            path += 5;
        } else {
            if (lifted)
                pen = point_at(path);
            else
                line_to(glyph, &pen, point_at(path));
            lifted = false;
            path += 2;
        }
    }
}

double glyph_distance(const struct glyph *glyph, struct point point)
{
    double least = INFINITY;
    for (int i = 0; i < glyph->count; i++) {
        struct point from = glyph->segments[i][0], to = glyph->segments[i][1];
        double dx = to.x - from.x, dy = to.y - from.y;
        double along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / fmax(dx * dx + dy * dy, 1e-9);
        struct point nearest = between(from, to, fmin(1, fmax(0, along)));
        least = fmin(least, hypot(point.x - nearest.x, point.y - nearest.y));
    }
    return least;
}
