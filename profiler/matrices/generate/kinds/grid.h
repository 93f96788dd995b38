/* A box of points, numbered with x running fastest. In two dimensions it is one layer thick. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_KINDS_GRID_H
#define SPMV_PROFILER_MATRICES_GENERATE_KINDS_GRID_H

#include "kernels/base/numbers.h"

#include <math.h>
#include <stdbool.h>

struct point {
    int at[3];
};

struct grid {
    int dimensions;
    int side[3];
};

/* Nearly a square or a cube, with about so many points. */
static inline struct grid grid_of(double points, int dimensions)
{
    struct grid grid = {dimensions, {1, 1, 1}};
    for (int axis = 0; axis < dimensions; axis++) {
        grid.side[axis] = (int)fmax(1, round(pow(points, 1.0 / (dimensions - axis))));
        points /= grid.side[axis];
    }
    return grid;
}

static inline int64_t grid_points(const struct grid *grid)
{
    return (int64_t)grid->side[0] * grid->side[1] * grid->side[2];
}

static inline struct point grid_point(const struct grid *grid, int64_t index)
{
    int line = (int)index / grid->side[0];
    return (struct point){{(int)index % grid->side[0], line % grid->side[1], line / grid->side[1]}};
}

static inline int64_t grid_index(const struct grid *grid, struct point point)
{
    return ((int64_t)point.at[2] * grid->side[1] + point.at[1]) * grid->side[0] + point.at[0];
}

static inline bool grid_holds(const struct grid *grid, struct point point)
{
    return (unsigned)point.at[0] < (unsigned)grid->side[0] &&
           (unsigned)point.at[1] < (unsigned)grid->side[1] && (unsigned)point.at[2] < (unsigned)grid->side[2];
}

static inline struct point point_sum(struct point a, struct point b)
{
    return (struct point){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

#endif
