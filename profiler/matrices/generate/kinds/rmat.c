/* RMAT, row by row. A row's bits fix the probability that an edge falls in it, and that of each bit of the
 * edge's column. A side that is no power of two merges neighbouring rows and columns of the next one up. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

/* Binary places of a probability. */
enum { PLACES = 12 };

/* a, b and c from Table 3 of WISE (Yesil and others, PPoPP 2023), in the order of the setting's words. */
static const double settings[RMAT_SETTINGS][3] = {{0.57, 0.19, 0.19}, {0.46, 0.22, 0.22}, {0.35, 0.25, 0.25},
                                                  {0.25, 0.25, 0.25}, {0.35, 0.15, 0.15}, {0.45, 0.05, 0.05}};

struct rmat {
    uint64_t seed;
    int64_t rows;
    int levels;
    double edges[33];      /* expected in a row with so many bits set */
    unsigned rightward[2]; /* in the upper and the lower half, in units of 2^-PLACES */
};

static double quadrant(const struct recipe *recipe, int index)
{
    double given = recipe->of[P_A + index];
    return isnan(given) ? settings[recipe_whole(recipe, P_SETTING)][index] : given;
}

bool check_rmat(const struct recipe *recipe, struct error *error)
{
    double a = quadrant(recipe, 0), b = quadrant(recipe, 1), c = quadrant(recipe, 2);
    return a + b + c <= 1 + 1e-9 ||
           FAIL(error, ERROR_INVALID, "the probabilities a = %g, b = %g and c = %g add up to more than 1", a,
                b, c);
}

/* Draws every bit of two columns at once. From the last binary place of a probability to its first, a one
 * ORs a fair bit in and a zero ANDs it. */
static uint64_t draw_columns(const uint64_t places[PLACES], uint64_t *stream)
{
    uint64_t bits = 0;
    for (int place = 0; place < PLACES; place++) {
        uint64_t fair = random_bits(stream);
        bits = (bits & fair) | (places[place] & (bits | fair));
    }
    return bits;
}

static void list_full_size_row(const struct rmat *rmat, uint64_t row, struct listing *listing)
{
    uint64_t stream = random_stream(rmat->seed, row);
    int64_t edges = random_poisson(&stream, rmat->edges[__builtin_popcountll(row)]);
    uint64_t lower = row << 32 | row, places[PLACES], mask = (UINT64_C(1) << rmat->levels) - 1, bits = 0;
    for (int place = 0; place < PLACES; place++)
        places[place] =
            (rmat->rightward[0] >> place & 1 ? ~lower : 0) | (rmat->rightward[1] >> place & 1 ? lower : 0);
    for (int64_t edge = 0; edge < edges; edge++) {
        bits = edge % 2 ? bits >> 32 : draw_columns(places, &stream);
        listing_add(listing, (int64_t)(bits & mask) * rmat->rows >> rmat->levels);
    }
}

static void list_rmat(const void *context, int64_t row, struct listing *listing)
{
    const struct rmat *rmat = context;
    int64_t end = divide_up((row + 1) << rmat->levels, rmat->rows);
    for (int64_t source = divide_up(row << rmat->levels, rmat->rows); source < end; source++)
        list_full_size_row(rmat, source, listing);
}

static unsigned in_places(double part, double whole)
{
    return whole > 0 ? (unsigned)fmin(round(part / whole * (1 << PLACES)), (1 << PLACES) - 1) : 0;
}

bool make_rmat(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    double upper = fmin(1, quadrant(recipe, 0) + quadrant(recipe, 1)), lower = 1 - upper;
    struct rmat rmat = {.seed = recipe_seed(recipe, STEP_PATTERN),
                        .rows = recipe_whole(recipe, P_ROWS),
                        .rightward = {in_places(quadrant(recipe, 1), upper),
                                      in_places(fmax(0, lower - quadrant(recipe, 2)), lower)}};
    while (INT64_C(1) << rmat.levels < rmat.rows)
        rmat.levels++;
    for (int set = 0; set <= rmat.levels; set++)
        rmat.edges[set] =
            recipe->of[P_ROWS] * recipe_links(recipe) * pow(lower, set) * pow(upper, rmat.levels - set);
    *pattern = square_pattern(rmat.rows, false);
    return pattern_build(pattern, list_rmat, &rmat, error);
}
