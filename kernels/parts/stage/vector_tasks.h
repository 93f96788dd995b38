/* Tasks on dense arrays that any kernel may need. */
#ifndef SPMV_KERNELS_PARTS_STAGE_VECTOR_TASKS_H
#define SPMV_KERNELS_PARTS_STAGE_VECTOR_TASKS_H

#include "kernels/run/program.h"

/* A dot product is summed in blocks that depend on its length alone, so its bits do not depend on the team.
 */
enum { DOT_BLOCK_ROWS = 512, DOT_BLOCKS_MAX = 256 };

struct vector_format {
    int64_t rows;
    int64_t tasks;
    int64_t blocks;
    double _Complex *block_sums;
};

struct refill_format {
    struct refill refill;
    int64_t tasks;
};

DECLARE_COMPLEX_TASK(vector_scale);  /* y = beta y */
DECLARE_COMPLEX_TASK(vector_dot);    /* each block's sum of conj(x[i]) y[i] */
DECLARE_COMPLEX_TASK(vector_refill); /* the new values are the product's x */

#endif
