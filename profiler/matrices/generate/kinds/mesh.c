/* Meshes: their nodes, their cells, and elements of higher order. Numbering makes them unstructured. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/kinds/grid.h"
#include "profiler/matrices/generate/random.h"

#include <stdlib.h>

/* The steps within REACH points, in two dimensions too, are enough for MESH_PER_ROW_MAX. */
enum { REACH = 12, STEPS_MAX = 12 * 25 * 25 + 12 * 25 + 12, MESH_PER_ROW_MAX = 300 };

/* Steps are in order of length, and each also stands for its opposite. A node is joined along all the short
 * ones, and along the next few by lot, with better odds where the two nodes are large. */
struct mesh {
    struct grid grid;
    uint64_t seed;
    int sure, steps;
    double odds;
    struct point *step;
};

bool check_mesh(const struct recipe *recipe, struct error *error)
{
    return recipe->of[P_PER_ROW] <= MESH_PER_ROW_MAX ||
           FAIL(error, ERROR_INVALID, "a mesh has at most %d entries in a row; --unknowns gives more",
                MESH_PER_ROW_MAX);
}

static int64_t step_rank(const struct point *step)
{
    int64_t x = step->at[0], y = step->at[1], z = step->at[2];
    return (((x * x + y * y + z * z) * 32 + z) * 32 - y) * 32 - x;
}

static int compare_steps(const void *a, const void *b)
{
    return (step_rank(a) > step_rank(b)) - (step_rank(a) < step_rank(b));
}

static void find_steps(struct point *steps, int dimensions)
{
    struct grid box = {dimensions, {2 * REACH + 1, 2 * REACH + 1, dimensions == 3 ? 2 * REACH + 1 : 1}};
    struct point corner = {{-REACH, -REACH, dimensions == 3 ? -REACH : 0}};
    int64_t count = grid_points(&box) / 2;
    for (int64_t i = 0; i < count; i++)
        steps[i] = point_sum(corner, grid_point(&box, count + 1 + i));
    qsort(steps, count, sizeof *steps, compare_steps);
}

static void list_mesh(const void *context, int64_t row, struct listing *listing)
{
    const struct mesh *mesh = context;
    struct point centre = grid_point(&mesh->grid, row);
    double size = unit_of(random_stream(~mesh->seed, row));
    listing_add(listing, row);
    for (int i = 0; i < 2 * mesh->steps; i++) {
        const int *step = mesh->step[i / 2].at, sign = i % 2 ? 1 : -1;
        struct point point =
            point_sum(centre, (struct point){{sign * step[0], sign * step[1], sign * step[2]}});
        int64_t col = grid_index(&mesh->grid, point);
        if (grid_holds(&mesh->grid, point) &&
            (i < 2 * mesh->sure || unit_of(random_pair(mesh->seed, row, col)) <
                                       mesh->odds * (size + unit_of(random_stream(~mesh->seed, col)))))
            listing_add(listing, col);
    }
}

bool make_mesh(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    struct mesh mesh = {.grid = grid_of(recipe->of[P_ROWS], (int)recipe->of[P_DIMENSIONS]),
                        .seed = recipe_seed(recipe, STEP_PATTERN),
                        .step = malloc(STEPS_MAX * sizeof *mesh.step)};
    if (!mesh.step)
        return generator_out_of_memory(error);
    find_steps(mesh.step, mesh.grid.dimensions);
    /* With s steps by lot at even odds, a row's length has a variance of s^2 / 12 + 11 s / 24. */
    double pairs = (recipe->of[P_PER_ROW] - 1) / 2,
           deviation = recipe->of[P_VARIATION] * recipe->of[P_PER_ROW];
    double by_lot = sqrt(2.75 * 2.75 + 12 * deviation * deviation) - 2.75;
    mesh.sure = (int)fmax(0, fmin(floor(pairs), round(pairs - by_lot / 2)));
    mesh.steps = mesh.sure + (int)ceil(2 * (pairs - mesh.sure));
    mesh.odds = (pairs - mesh.sure) / fmax(1, mesh.steps - mesh.sure);
    *pattern = square_pattern(grid_points(&mesh.grid), true);
    bool ok = pattern_build(pattern, list_mesh, &mesh, error);
    free(mesh.step);
    return ok;
}

/* Kuhn's triangulation: a simplex is a cube and an order of the axes, the path from corner to corner. */
struct simplex {
    struct point cube;
    int axes[3];
};

struct cells {
    struct grid grid;
    int per_cube, order;
};

/* Two dimensions use the first two. */
static const int axis_orders[6][3] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
static const int order_by_first_axes[3][3] = {{0, 0, 2}, {1, 0, 3}, {4, 5, 0}};

static struct simplex across_face(struct simplex from, int face, int dimensions)
{
    struct simplex to = from;
    if (face == 0 || face == dimensions) {
        int turn = face == 0 ? 1 : dimensions - 1;
        to.cube.at[from.axes[face == 0 ? 0 : dimensions - 1]] += face == 0 ? 1 : -1;
        for (int i = 0; i < dimensions; i++)
            to.axes[i] = from.axes[(i + turn) % dimensions];
    } else {
        to.axes[face - 1] = from.axes[face];
        to.axes[face] = from.axes[face - 1];
    }
    return to;
}

static void list_cells(const void *context, int64_t row, struct listing *listing)
{
    const struct cells *cells = context;
    int dimensions = cells->grid.dimensions;
    const int *axes = axis_orders[row % cells->per_cube];
    /* Walks of up to `order` steps that never turn straight back. */
    struct walk {
        struct simplex end;
        int steps, face_back;
    } walks[16] = {{{grid_point(&cells->grid, row / cells->per_cube), {axes[0], axes[1], axes[2]}}, 0, -1}};
    for (int open = 1; open > 0;) {
        struct walk walk = walks[--open];
        if (!grid_holds(&cells->grid, walk.end.cube))
            continue;
        listing_add(listing, grid_index(&cells->grid, walk.end.cube) * cells->per_cube +
                                 order_by_first_axes[walk.end.axes[0]][walk.end.axes[1]]);
        for (int face = 0; walk.steps < cells->order && face <= dimensions; face++)
            if (face != walk.face_back)
                walks[open++] = (struct walk){across_face(walk.end, face, dimensions), walk.steps + 1,
                                              face == 0 || face == dimensions ? dimensions - face : face};
    }
}

bool make_cells(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    int dimensions = (int)recipe->of[P_DIMENSIONS], per_cube = dimensions == 2 ? 2 : 6;
    struct cells cells = {grid_of(recipe->of[P_ROWS] / per_cube, dimensions), per_cube,
                          (int)recipe->of[P_ORDER]};
    *pattern = square_pattern(grid_points(&cells.grid) * per_cube, true);
    return pattern_build(pattern, list_cells, &cells, error);
}

struct elements {
    struct grid grid;
    int order;
};

/* A node is coupled to all the nodes of each element that it belongs to. */
static void list_elements(const void *context, int64_t row, struct listing *listing)
{
    const struct elements *elements = context;
    struct point node = grid_point(&elements->grid, row), low, high;
    for (int axis = 0, order = elements->order; axis < 3; axis++) {
        low.at[axis] = node.at[axis] > 0 ? (node.at[axis] - 1) / order * order : 0;
        high.at[axis] = (int)min64(node.at[axis] / order * order + order, elements->grid.side[axis] - 1);
    }
    for (int z = low.at[2]; z <= high.at[2]; z++)
        for (int y = low.at[1]; y <= high.at[1]; y++)
            for (int x = low.at[0]; x <= high.at[0]; x++)
                listing_add(listing, grid_index(&elements->grid, (struct point){{x, y, z}}));
}

bool make_elements(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    struct elements elements = {grid_of(recipe->of[P_ROWS], (int)recipe->of[P_DIMENSIONS]),
                                (int)recipe->of[P_ORDER]};
    *pattern = square_pattern(grid_points(&elements.grid), true);
    return pattern_build(pattern, list_elements, &elements, error);
}
