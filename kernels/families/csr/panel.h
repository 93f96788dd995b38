/* CSR times a panel of up to LANES vectors whose entries are side by side. A lane is a vector, so each entry
 * of the matrix is one broadcast and one contiguous load, and nothing is gathered. */
#ifndef SPMV_KERNELS_FAMILIES_CSR_PANEL_H
#define SPMV_KERNELS_FAMILIES_CSR_PANEL_H

#include "kernels/run/task.h"

struct panel_format {
    struct csr a;
    int64_t tasks;
    const int32_t *y_rows; /* the row of Y for each row of `a`, or NULL if they are the same */
    bool prefetch;
    bool in_order; /* each row is one chain of additions, which has the bits of the textbook loop */
};

DECLARE_COMPLEX_TASK(csr_panel);

#endif
