/* Packing: renumbers the columns that have entries, the most used first, so that the entries of x that a
 * power-law graph reads most often share a few cache lines and pages. */
#ifndef SPMV_KERNELS_PARTS_STAGE_PACKING_H
#define SPMV_KERNELS_PARTS_STAGE_PACKING_H

#include "kernels/run/conversion.h"

struct packing {
    int64_t used_cols;
    int32_t *source;  /* for each packed column, the original; lasts as long as the kernel */
    int32_t *new_col; /* the inverse; scratch */
};

/* With `exact`, columns are ordered by their counts. Otherwise those within a factor of two keep their order,
 * so that copying x is a few forward sweeps. */
bool packing_compute(struct conversion *conversion, bool exact, struct packing *packing);

#endif
