/* What the methods share. Each starts from any x and its residual r, and goes on until iteration_count says
 * to stop or it breaks down. */
#ifndef SPMV_CLIENT_SOLVERS_ITERATION_H
#define SPMV_CLIENT_SOLVERS_ITERATION_H

#include "client/solvers/solve.h"
#include "client/solvers/space.h"

enum { WORK_VECTORS_MAX = 5 };

struct iteration {
    spmv_plan *plan;
    struct multiplier multiplier;
    const struct solve_settings *settings;
    struct space space;
    double *b, *x, *r;
    double *inverse_diagonal; /* NULL for no preconditioner */
    double *work[WORK_VECTORS_MAX];
    double b_norm, first_residual;
    int64_t count;
    const char *breakdown; /* set by a method that cannot go on */
    bool plan_failed;
};

void jacobi_iterate(struct iteration *iteration);
void cg_iterate(struct iteration *iteration);
void bicgstab_iterate(struct iteration *iteration);

/* Gives the vectors the plan's own team, since OpenMP restarts threads when a team changes size. */
bool iteration_follow_plan(struct iteration *iteration);

/* y = A x. */
void iteration_multiply(struct iteration *iteration, const double *x, double *y);

/* The same, and returns the sum of conj(x[i]) y[i]. */
double complex iteration_multiply_dot(struct iteration *iteration, const double *x, double *y);

/* r = b - A x. Returns |r|^2. */
double iteration_refresh(struct iteration *iteration);

/* The preconditioner applied to `vector`: that itself if there is none, and otherwise `room`, filled. */
const double *iteration_precondition(const struct iteration *iteration, const double *vector, double *room);

/* |r| / |b|, from |r|^2. */
double iteration_residual(const struct iteration *iteration, double r_squared);

bool iteration_has_diverged(const struct iteration *iteration, double residual);

/* Counts one iteration that ended with this |r|^2. Returns whether to go on, perhaps on a better plan. */
bool iteration_count(struct iteration *iteration, double r_squared);

#endif
