/* The products that are tried on every scene, and their oracles. */
#include "tests/kernels/harness.h"

#include <math.h>
#include <string.h>

const char *const probe_names[PROBE_COUNT] = {
    "y = A x",
    "y = alpha A x + beta y",
    "y = alpha A x",
    "y += A x",
    "x picks out one column",
    "x picks out the mirrored column",
    "one Inf in x",
    "Inf at both ends of x",
    "Inf scattered over x",
    "NaN scattered over x and Inf over y",
    "alpha = 0",
    "alpha = beta = 0",
    "after refilling",
};

/* Real and imaginary parts. */
static const struct {
    float alpha[2], beta[2];
} probe_scalars[PROBE_COUNT] = {
    [PROBE_PLAIN] = {{1}, {0}},
    [PROBE_GENERAL] = {{-1.3F, 0.4F}, {0.7F, -0.9F}},
    [PROBE_SCALED] = {{2.9F}, {0}},
    [PROBE_ADDED] = {{1, 1}, {1}},
    [PROBE_COLUMN] = {{1}, {0}},
    [PROBE_MIRROR] = {{1}, {0}},
    [PROBE_INF_AT_MARK] = {{1}, {0}},
    [PROBE_INF_AT_ENDS] = {{1}, {0, 0.8F}},
    [PROBE_INF_SCATTERED] = {{-0.6F, 1.2F}, {1.1F}},
    [PROBE_NAN_SCATTERED] = {{1}, {-1}},
    [PROBE_ALPHA_0] = {{0}, {-0.3F, 0.5F}},
    [PROBE_BOTH_0] = {{0}, {0}},
    [PROBE_REFILLED] = {{0.8F}, {1, -1}},
};

static void set_x(struct oracle *oracle, int64_t col, double value)
{
    if (col >= 0 && col < oracle->a->cols)
        value_set(oracle->x, oracle->a->value_type, col, value);
}

static void shape_vectors(struct oracle *oracle, enum probe probe, const struct specimen *s, uint64_t seed)
{
    /* About one to a row: a row that meets two is NaN however it is padded. */
    int64_t scattered = 1 + s->cols / (2 + s->nnz / (s->rows + 1));
    switch (probe) {
    case PROBE_COLUMN:
    case PROBE_MIRROR:
        memset(oracle->x, 0, s->cols * value_bytes(s->value_type));
        set_x(oracle, probe == PROBE_COLUMN ? s->marked_col : s->marked_row, 1);
        break;
    case PROBE_INF_AT_MARK:
        set_x(oracle, s->marked_col, INFINITY);
        break;
    case PROBE_INF_AT_ENDS:
        set_x(oracle, 0, INFINITY);
        set_x(oracle, s->cols - 1, -INFINITY);
        break;
    case PROBE_INF_SCATTERED:
        while (scattered-- > 0)
            set_x(oracle, draw_below(&seed, s->cols), scattered % 2 ? INFINITY : -INFINITY);
        break;
    case PROBE_NAN_SCATTERED:
        for (; scattered > 0; scattered -= 2)
            set_x(oracle, draw_below(&seed, s->cols), NAN);
        for (int64_t row = draw_below(&seed, 7); row < s->rows; row += 7)
            value_set(oracle->y_before, s->value_type, row, INFINITY);
        break;
    default:
        break;
    }
}

void scene_create_oracles(struct scene *scene, const struct specimen *specimen)
{
    int count = scene->problem.operation.vectors > 1 ? ORACLES_PER_CALL : 1;
    for (enum probe probe = 0; probe < (scene->problem.updatable ? PROBE_COUNT : PROBE_REFILLED); probe++) {
        const float *alpha = probe_scalars[probe].alpha, *beta = probe_scalars[probe].beta;
        const struct csr *a = probe == PROBE_REFILLED ? &scene->refilled.csr : &scene->matrix.csr;
        for (int i = 0; i < count; i++) {
            struct oracle *oracle = &scene->oracles[probe][i];
            *oracle = oracle_create(a, complex_of(alpha[0], alpha[1]), complex_of(beta[0], beta[1]),
                                    draw_bits(&scene->seed));
            if (i == 0)
                shape_vectors(oracle, probe, specimen, draw_bits(&scene->seed));
            if (scene->problem.reproducible)
                oracle_solve_in_order(oracle);
            else
                oracle_solve(oracle);
        }
    }
}
