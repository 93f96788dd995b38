#include "client/solvers/multiplier.h"

#include <stdlib.h>

bool multiplier_open(struct multiplier *multiplier, struct error *error)
{
    if (!value_is_single(multiplier->type))
        return true;
    multiplier->x = calloc((size_t)multiplier->x_length + 1, value_bytes(multiplier->type));
    multiplier->y = calloc((size_t)multiplier->y_length + 1, value_bytes(multiplier->type));
    return (multiplier->x && multiplier->y) ||
           FAIL(error, ERROR_NO_MEMORY, "out of memory for vectors in single precision");
}

void multiplier_close(struct multiplier *multiplier)
{
    free(multiplier->x);
    free(multiplier->y);
}

/* A complex number starts with its real part, so the same scalars serve a real plan. */
bool multiplier_apply(const struct multiplier *multiplier, const double *x, double *y)
{
    static const double one[2] = {1, 0}, zero[2] = {0, 0};
    static const float single_one[2] = {1, 0}, single_zero[2] = {0, 0};
    if (!value_is_single(multiplier->type))
        return spmv_apply(multiplier->plan, multiplier->operation, one, x, zero, y) == SPMV_OK;
    bool is_complex = value_is_complex(multiplier->type);
    for (int64_t i = 0; i < multiplier->x_length << is_complex; i++)
        multiplier->x[i] = (float)x[i];
    spmv_status status = spmv_apply(multiplier->plan, multiplier->operation, single_one, multiplier->x,
                                    single_zero, multiplier->y);
    for (int64_t i = 0; i < multiplier->y_length << is_complex; i++)
        y[i] = multiplier->y[i];
    return status == SPMV_OK;
}
