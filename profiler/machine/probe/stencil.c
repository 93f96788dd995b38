#include "kernels/base/team.h"
#include "profiler/core/measure/timing.h"
#include "profiler/machine/probe/speeds.h"

#include <math.h>
#include <stdlib.h>

enum { POINTS = 27, VECTORS = 5, ITERATIONS_MIN = 2, ITERATIONS_MAX = 50, EDGE_MIN = 8, EDGE_MAX = 1024 };

#define DIAGONAL 26.0
#define ROW_BYTES (POINTS * (sizeof(double) + sizeof(int32_t)) + sizeof(int64_t) + VECTORS * sizeof(double))

struct system {
    int edge, threads;
    int64_t rows;
    int64_t *row_ptr;
    int32_t *col_idx;
    double *values;
    double *x, *residual, *smoothed, *direction, *product;
};

/* Writes the columns of a row, if there is somewhere to, and returns how many it has. */
static int neighbours(int edge, int64_t row, int32_t *columns)
{
    int64_t x = row % edge, y = row / edge % edge, z = row / edge / edge;
    int count = 0;
    for (int64_t k = z - (z > 0); k <= z + (z < edge - 1); k++)
        for (int64_t j = y - (y > 0); j <= y + (y < edge - 1); j++)
            for (int64_t i = x - (x > 0); i <= x + (x < edge - 1); i++, count++)
                if (columns)
                    columns[count] = (int32_t)((k * edge + j) * edge + i);
    return count;
}

/* The right-hand side is that whose solution is all ones. */
static void assemble(const struct system *s)
{
    s->row_ptr[0] = 0;
    for (int64_t row = 0; row < s->rows; row++)
        s->row_ptr[row + 1] = s->row_ptr[row] + neighbours(s->edge, row, NULL);
#pragma omp parallel for num_threads(s->threads) schedule(static)
    for (int64_t row = 0; row < s->rows; row++) {
        int count = neighbours(s->edge, row, s->col_idx + s->row_ptr[row]);
        for (int64_t k = s->row_ptr[row]; k < s->row_ptr[row] + count; k++)
            s->values[k] = s->col_idx[k] == row ? DIAGONAL : -1;
        s->residual[row] = DIAGONAL - (count - 1);
        s->x[row] = s->smoothed[row] = s->direction[row] = s->product[row] = 0;
    }
}

static void multiply(const struct system *s)
{
#pragma omp parallel for num_threads(s->threads) schedule(static)
    for (int64_t row = 0; row < s->rows; row++) {
        double sum = 0;
        for (int64_t k = s->row_ptr[row]; k < s->row_ptr[row + 1]; k++)
            sum += s->values[k] * s->direction[s->col_idx[k]];
        s->product[row] = sum;
    }
}

static void relax(const struct system *s, int64_t row, int64_t first, int64_t end)
{
    double sum = s->residual[row];
    for (int64_t k = s->row_ptr[row]; k < s->row_ptr[row + 1]; k++)
        if (s->col_idx[k] >= first && s->col_idx[k] < end)
            sum -= s->values[k] * s->smoothed[s->col_idx[k]];
    s->smoothed[row] += sum / DIAGONAL;
}

/* Symmetric Gauss-Seidel within each thread's rows, as HPCG does within each process's. */
static void precondition(const struct system *s)
{
#pragma omp parallel for num_threads(s->threads) schedule(static)
    for (int part = 0; part < s->threads; part++) {
        int64_t first = share_start(s->rows, part, s->threads),
                end = share_start(s->rows, part + 1, s->threads);
        for (int64_t row = first; row < end; row++)
            s->smoothed[row] = 0;
        for (int64_t row = first; row < end; row++)
            relax(s, row, first, end);
        for (int64_t row = end - 1; row >= first; row--)
            relax(s, row, first, end);
    }
}

static double dot(const struct system *s, const double *left, const double *right)
{
    double sum = 0;
#pragma omp parallel for num_threads(s->threads) schedule(static) reduction(+ : sum)
    for (int64_t row = 0; row < s->rows; row++)
        sum += left[row] * right[row];
    return sum;
}

/* result = left + factor right */
static void combine(const struct system *s, double *result, const double *left, double factor,
                    const double *right)
{
#pragma omp parallel for num_threads(s->threads) schedule(static)
    for (int64_t row = 0; row < s->rows; row++)
        result[row] = left[row] + factor * right[row];
}

/* Returns the time of its multiply. `alignment` is the last residual times its smoothed form. */
static double iterate(const struct system *s, double *alignment)
{
    precondition(s);
    double before = *alignment;
    *alignment = dot(s, s->residual, s->smoothed);
    combine(s, s->direction, s->smoothed, *alignment / before, s->direction);
    double start = clock_seconds();
    multiply(s);
    double seconds = clock_seconds() - start, step = *alignment / dot(s, s->direction, s->product);
    combine(s, s->x, s->x, step, s->direction);
    combine(s, s->residual, s->residual, -step, s->product);
    return seconds;
}

static bool solve(const struct system *s, double seconds, struct stencil_baseline *baseline,
                  struct error *error)
{
    double best_multiply = INFINITY, best_iteration = INFINITY, alignment = 1;
    double now = clock_seconds(), end = now + seconds;
    for (int i = 0; i < ITERATIONS_MIN || (i < ITERATIONS_MAX && now < end && alignment > 1e-100); i++) {
        double start = now;
        best_multiply = fmin(best_multiply, iterate(s, &alignment));
        now = clock_seconds();
        best_iteration = fmin(best_iteration, now - start);
    }
    /* A multiply and two sweeps over the entries; two dot products and three sums over the rows. */
    int64_t nnz = s->row_ptr[s->rows];
    *baseline = (struct stencil_baseline){s->rows, nnz, s->threads, 2.0 * (double)nnz / best_multiply,
                                          2.0 * (double)(3 * nnz + 5 * s->rows) / best_iteration};
    double squared_error = 0;
    for (int64_t row = 0; row < s->rows; row++)
        squared_error += (s->x[row] - 1) * (s->x[row] - 1);
    return squared_error < (double)s->rows ||
           FAIL(error, ERROR_SYSTEM, "the 27-point baseline came no closer to its solution");
}

bool stencil_measure(int64_t working_set_bytes, int threads, double seconds,
                     struct stencil_baseline *baseline, struct error *error)
{
    int edge = (int)fmax(EDGE_MIN, fmin(cbrt((double)working_set_bytes / ROW_BYTES), EDGE_MAX));
    struct system s = {.edge = edge, .threads = threads, .rows = (int64_t)edge * edge * edge};
    s.values = pages_allocate((s.rows + 1) * ROW_BYTES, error);
    if (!s.values)
        return false;
    s.x = s.values + POINTS * s.rows;
    s.residual = s.x + s.rows;
    s.smoothed = s.residual + s.rows;
    s.direction = s.smoothed + s.rows;
    s.product = s.direction + s.rows;
    s.row_ptr = (int64_t *)(s.product + s.rows);
    s.col_idx = (int32_t *)(s.row_ptr + s.rows + 1);
    assemble(&s);
    bool solved = solve(&s, seconds, baseline, error);
    free(s.values);
    return solved;
}
