/* Products with one vector or several. Their operands are a struct product. */
#ifndef SPMV_KERNELS_OPERATIONS_MULTIPLY_H
#define SPMV_KERNELS_OPERATIONS_MULTIPLY_H

#include "kernels/operations/operation.h"
#include "kernels/run/task.h"

extern const struct operation_descriptor multiply_one_vector, multiply_row_major, multiply_column_major;

/* Whether the variant multiplies a *panel* of up to LANES vectors in one pass, which needs their entries side
 * by side. Otherwise it takes column-major vectors one at a time. */
static inline bool works_in_panels(const struct variant *variant, const struct problem *problem)
{
    return problem->operation.kind == MULTIPLY_ROW_MAJOR || variant->staged;
}

/* The product in long double, with the contract's bound for each entry of y. */
bool multiply_compute_reference(struct workbench *workbench);
bool multiply_is_right(const struct workbench *workbench, struct kernel *kernel);

#endif
