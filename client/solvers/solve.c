#include "client/solvers/iteration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Beyond 2 to this power, or its inverse, b is scaled so that sums of squares stay in range. In single
     * precision it always is. */
    MODERATE_EXPONENT = 64,
    /* Fresh starts in a row that may fail to lower the true residual. */
    IDLE_STARTS_MAX = 5,
};

const struct solver solver_table[] = {
    {"jacobi", "diagonally dominant matrices", true, true, 1, jacobi_iterate},
    {"cg", "definite matrices that are symmetric or Hermitian", false, false, 2, cg_iterate},
    {"bicgstab", "fairly well-conditioned matrices", false, false, 5, bicgstab_iterate},
    {0},
};

/* Returns the first row that has a zero, or -1. */
static int64_t invert_diagonal(const struct linear_system *system, double *inverse)
{
    bool is_complex = value_is_complex(system->type);
    for (int64_t row = 0; row < system->rows; row++) {
        const double *value = system->diagonal + (is_complex ? 2 * row : row);
        if (value[0] == 0 && (!is_complex || value[1] == 0))
            return row;
        if (is_complex)
            ((double complex *)inverse)[row] = 1 / (value[0] + value[1] * I);
        else
            inverse[row] = 1 / value[0];
    }
    return -1;
}

static int excess_exponent(const double *b, int64_t count, int moderate)
{
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(b[i]));
    return largest == 0 || abs(ilogb(largest)) <= moderate ? 0 : ilogb(largest);
}

static void shift_exponents(double *vector, int64_t count, int exponent)
{
    for (int64_t i = 0; exponent != 0 && i < count; i++)
        vector[i] = ldexp(vector[i], exponent);
}

/* A method's own residual drifts from b - A x, so only the true one can end the solve. While that is too
 * large, the method starts again from it. */
static enum solve_verdict iterate(struct iteration *iteration, double *residual)
{
    const struct solve_settings *settings = iteration->settings;
    double least = *residual = iteration_residual(iteration, iteration_refresh(iteration));
    iteration->first_residual = *residual;
    if (settings->progress)
        settings->progress(settings->context, 0, *residual);
    for (int idle_starts = 0; !(*residual <= settings->tolerance);) {
        if (iteration_has_diverged(iteration, *residual))
            return SOLVE_DIVERGED;
        if (iteration->breakdown || iteration->plan_failed)
            return SOLVE_BROKE_DOWN;
        if (iteration->count >= settings->max_iterations)
            return SOLVE_OUT_OF_ITERATIONS;
        if (idle_starts == IDLE_STARTS_MAX)
            return SOLVE_STAGNATED;
        settings->solver->iterate(iteration);
        *residual = iteration_residual(iteration, iteration_refresh(iteration));
        idle_starts = *residual < least ? 0 : idle_starts + 1;
        least = fmin(least, *residual);
    }
    return SOLVE_CONVERGED;
}

static void solve_scaled(struct iteration *iteration, const double *b, struct solve_report *report)
{
    const struct space *space = &iteration->space;
    int64_t doubles = space_doubles(space);
    int exponent =
        excess_exponent(b, doubles, value_is_single(iteration->multiplier.type) ? 0 : MODERATE_EXPONENT);
    space_copy(space, b, iteration->b);
    shift_exponents(iteration->b, doubles, -exponent);
    iteration->b_norm = sqrt(creal(space_dot(space, iteration->b, iteration->b)));
    if (iteration->b_norm == 0)
        return;
    if (iteration->settings->solver->starts_uniform)
        for (int64_t i = 0; i < doubles; i += space->is_complex ? 2 : 1)
            iteration->x[i] = 1 / (double)space->length;

    report->verdict = iterate(iteration, &report->residual);
    report->iterations = iteration->count;
    report->breakdown = iteration->breakdown;
    shift_exponents(iteration->x, doubles, exponent);
}

static bool open_vectors(struct iteration *iteration, bool preconditioned)
{
    size_t count = (size_t)space_doubles(&iteration->space) + 1;
    bool opened = true;
    for (int i = 0; i < iteration->settings->solver->work_vectors; i++)
        opened &= (iteration->work[i] = calloc(count, sizeof(double))) != NULL;
    iteration->b = calloc(count, sizeof(double));
    iteration->r = calloc(count, sizeof(double));
    iteration->inverse_diagonal = preconditioned ? calloc(count, sizeof(double)) : NULL;
    return opened && multiplier_open(&iteration->multiplier, NULL) && iteration->b && iteration->r &&
           (iteration->inverse_diagonal || !preconditioned);
}

static void close_vectors(struct iteration *iteration)
{
    for (int i = 0; i < WORK_VECTORS_MAX; i++)
        free(iteration->work[i]);
    multiplier_close(&iteration->multiplier);
    free(iteration->b);
    free(iteration->r);
    free(iteration->inverse_diagonal);
}

bool solve(const struct linear_system *system, const struct solve_settings *settings, double *x,
           struct solve_report *report, struct error *error)
{
    struct iteration iteration = {.plan = system->plan,
                                  .multiplier = {system->plan, SPMV_FORWARD, system->type,
                                                 .x_length = system->rows, .y_length = system->rows},
                                  .settings = settings,
                                  .space = {system->rows, .is_complex = value_is_complex(system->type)},
                                  .x = x};
    if (!iteration_follow_plan(&iteration))
        return FAIL(error, ERROR_INVALID, "%s", spmv_last_error());
    memset(x, 0, (size_t)space_doubles(&iteration.space) * sizeof *x);
    if (!open_vectors(&iteration, system->diagonal != NULL)) {
        close_vectors(&iteration);
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the solver's vectors");
    }

    int64_t zero_row = system->diagonal ? invert_diagonal(system, iteration.inverse_diagonal) : -1;
    if (zero_row >= 0) {
        *report = (struct solve_report){SOLVE_ZERO_DIAGONAL, .residual = NAN, .zero_row = zero_row};
    } else {
        *report = (struct solve_report){.verdict = SOLVE_CONVERGED};
        solve_scaled(&iteration, system->b, report);
    }
    close_vectors(&iteration);
    return !iteration.plan_failed || FAIL(error, ERROR_INVALID, "%s", spmv_last_error());
}
