/* Random geometric graphs. Space is cut into cells at least one radius wide, and points go cell by cell. */
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/kinds/grid.h"
#include "profiler/matrices/generate/random.h"

#include <stdlib.h>

struct place {
    float at[3]; /* in cell widths */
    int32_t cell;
};

struct cloud {
    struct grid cells;
    float radius; /* in cell widths */
    int32_t *cell_start;
    struct place *places;
};

static void list_near(const struct cloud *cloud, int64_t row, int64_t first, int64_t end,
                      struct listing *listing)
{
    const float *centre = cloud->places[row].at;
    for (int64_t col = first; col < end; col++) {
        const float *other = cloud->places[col].at;
        float x = other[0] - centre[0], y = other[1] - centre[1], z = other[2] - centre[2];
        if (x * x + y * y + z * z < cloud->radius * cloud->radius && col != row)
            listing_add(listing, col);
    }
}

static void list_geometric(const void *context, int64_t row, struct listing *listing)
{
    const struct cloud *cloud = context;
    struct point home = grid_point(&cloud->cells, cloud->places[row].cell);
    for (int i = 0; i < 9; i++) {
        struct point line = point_sum(home, (struct point){{0, i % 3 - 1, i / 3 - 1}});
        if (!grid_holds(&cloud->cells, line))
            continue;
        const int32_t *start = cloud->cell_start + grid_index(&cloud->cells, line);
        list_near(cloud, row, start[home.at[0] > 0 ? -1 : 0],
                  start[home.at[0] + 1 < cloud->cells.side[0] ? 2 : 1], listing);
    }
}

static void scatter_points(struct cloud *cloud, int64_t points, const struct recipe *recipe)
{
    int64_t cells = grid_points(&cloud->cells);
    uint64_t stream = recipe_seed(recipe, STEP_LAYOUT), seed = recipe_seed(recipe, STEP_PATTERN);
    for (int64_t i = 0; i < points; i++)
        cloud->cell_start[random_below(&stream, cells) + 1]++;
    for (int64_t cell = 0; cell < cells; cell++)
        cloud->cell_start[cell + 1] += cloud->cell_start[cell];
#pragma omp parallel for num_threads(generator_team(points))
    for (int64_t cell = 0; cell < cells; cell++) {
        struct point corner = grid_point(&cloud->cells, cell);
        uint64_t within = random_stream(seed, cell);
        for (int64_t i = cloud->cell_start[cell]; i < cloud->cell_start[cell + 1]; i++) {
            cloud->places[i].cell = (int32_t)cell;
            for (int axis = 0; axis < cloud->cells.dimensions; axis++)
                cloud->places[i].at[axis] = (float)(corner.at[axis] + random_unit(&within));
        }
    }
}

bool make_geometric(struct pattern *pattern, const struct recipe *recipe, struct error *error)
{
    int dimensions = (int)recipe->of[P_DIMENSIONS];
    int64_t points = recipe_whole(recipe, P_ROWS);
    double unit_ball = dimensions == 2 ? M_PI : 4 * M_PI / 3;
    double radius = pow(recipe->of[P_PER_ROW] / ((double)points * unit_ball), 1.0 / dimensions);
    /* The margin keeps rounding from joining points that are two cells apart. */
    int side = (int)fmax(1, fmin(0.99 / radius, pow((double)points, 1.0 / dimensions)));
    struct cloud cloud = {.cells = {dimensions, {side, side, dimensions == 3 ? side : 1}},
                          .radius = (float)(radius * side)};
    cloud.cell_start = calloc(grid_points(&cloud.cells) + 1, sizeof *cloud.cell_start);
    cloud.places = calloc(points, sizeof *cloud.places);
    bool ok = (cloud.cell_start && cloud.places) || generator_out_of_memory(error);
    if (ok)
        scatter_points(&cloud, points, recipe);
    *pattern = square_pattern(points, true);
    ok = ok && pattern_build(pattern, list_geometric, &cloud, error);
    free(cloud.cell_start);
    free(cloud.places);
    return ok;
}
