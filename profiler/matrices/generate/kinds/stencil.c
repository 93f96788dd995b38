/* Regular structure: stencils and diagonals. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/kinds/grid.h"
#include "profiler/matrices/generate/random.h"

#include <stdlib.h>

/* `axes` is how many coordinates may differ between a point and its neighbour. */
static const struct shape {
    int points, dimensions, axes;
} shapes[] = {{5, 2, 1}, {9, 2, 2}, {7, 3, 1}, {19, 3, 2}, {27, 3, 3}};

struct stencil {
    struct grid grid;
    int boundary, points;
    bool symmetric;
    struct point steps[27];
};

static const struct shape *shape_of(const struct recipe *recipe)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (shapes[i].points == recipe->of[P_POINTS])
            return &shapes[i];
    return NULL;
}

bool check_stencil(const struct recipe *recipe, struct error *error)
{
    return shape_of(recipe) ||
           FAIL(error, ERROR_INVALID, "a stencil has 5, 7, 9, 19 or 27 points, not %g", recipe->of[P_POINTS]);
}

static bool is_fixed(const struct stencil *stencil, struct point point)
{
    for (int axis = 0; stencil->boundary == BOUNDARY_FIXED && axis < stencil->grid.dimensions; axis++)
        if (point.at[axis] == 0 || point.at[axis] == stencil->grid.side[axis] - 1)
            return true;
    return false;
}

/* A fixed point has only its diagonal. To keep symmetry, its column is eliminated too. */
static void list_stencil(const void *context, int64_t row, struct listing *listing)
{
    const struct stencil *stencil = context;
    const struct grid *grid = &stencil->grid;
    struct point centre = grid_point(grid, row);
    if (is_fixed(stencil, centre)) {
        listing_add(listing, row);
        return;
    }
    for (int i = 0; i < stencil->points; i++) {
        struct point point = point_sum(centre, stencil->steps[i]);
        if (!grid_holds(grid, point)) {
            if (stencil->boundary != BOUNDARY_PERIODIC)
                continue;
            for (int axis = 0; axis < 3; axis++)
                point.at[axis] = (point.at[axis] + grid->side[axis]) % grid->side[axis];
        }
        if (!stencil->symmetric || !is_fixed(stencil, point))
            listing_add(listing, grid_index(grid, point));
    }
}

bool make_stencil(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    const struct shape *shape = shape_of(recipe);
    struct stencil stencil = {.grid = grid_of(recipe->of[P_ROWS], shape->dimensions),
                              .boundary = (int)recipe->of[P_BOUNDARY]};
    stencil.symmetric = stencil.boundary != BOUNDARY_FIXED || recipe_symmetry(recipe) != SYMMETRY_NATURAL;
    for (int i = 0; i < 27; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        if (abs(x) + abs(y) + abs(z) <= shape->axes && (z == 0 || shape->dimensions == 3))
            stencil.steps[stencil.points++] = (struct point){{x, y, z}};
    }
    *pattern = square_pattern(grid_points(&stencil.grid), stencil.symmetric);
    return pattern_build(pattern, list_stencil, &stencil, error);
}

struct diagonals {
    uint64_t seed;
    int64_t rows, count;
    const int64_t *offsets; /* ascending */
    double fill;
};

static void list_diagonals(const void *context, int64_t row, struct listing *listing)
{
    const struct diagonals *diagonals = context;
    for (int64_t i = 0; i < diagonals->count; i++) {
        int64_t col = row + diagonals->offsets[i];
        if (col >= 0 && col < diagonals->rows &&
            (diagonals->fill == 1 || col == row ||
             unit_of(random_pair(diagonals->seed, row, col)) < diagonals->fill))
            listing_add(listing, col);
    }
}

bool check_diagonals(const struct recipe *recipe, struct error *error)
{
    double count = recipe->of[P_PER_ROW], bandwidth = recipe->of[P_BANDWIDTH];
    if (count != trunc(count))
        return FAIL(error, ERROR_INVALID, "--per-row counts the diagonals, so it cannot be %g", count);
    if (recipe_symmetry(recipe) != SYMMETRY_NATURAL && fmod(count, 2) == 0)
        return FAIL(error, ERROR_INVALID, "a symmetric matrix has an odd number of diagonals, not %g", count);
    if (bandwidth >= recipe->of[P_ROWS])
        return FAIL(error, ERROR_INVALID, "the bandwidth must be less than the number of rows");
    return !(count > 2 * bandwidth + 1) ||
           FAIL(error, ERROR_INVALID, "%g diagonals do not fit in a bandwidth of %g", count, bandwidth);
}

/* The diagonals come in pairs about the main one, but for the last of an even number. Half of them lie next
 * to another, as in discretised operators. */
bool make_diagonals(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    int64_t count = recipe_whole(recipe, P_PER_ROW), above = count / 2, below = count - 1 - above;
    int64_t *offsets = calloc(count, sizeof *offsets);
    if (!offsets)
        return generator_out_of_memory(error);
    uint64_t stream = recipe_seed(recipe, STEP_LAYOUT);
    int64_t offset = isnan(recipe->of[P_BANDWIDTH]) ? above : recipe_whole(recipe, P_BANDWIDTH);
    for (int64_t i = above; i > 0; i--) {
        offsets[below + i] = offset;
        if (i <= below)
            offsets[below - i] = -offset;
        int64_t slack = offset - i;
        offset -=
            1 + (random_chance(&stream, 0.5) ? 0 : random_below(&stream, min64(slack, 4 * slack / i) + 1));
    }
    struct diagonals diagonals = {recipe_seed(recipe, STEP_PATTERN), recipe_whole(recipe, P_ROWS), count,
                                  offsets, recipe->of[P_FILL]};
    *pattern = square_pattern(diagonals.rows, above == below);
    bool ok = pattern_build(pattern, list_diagonals, &diagonals, error);
    free(offsets);
    return ok;
}
