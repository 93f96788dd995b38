/* Cuts a window of rows into pieces, by intervals of columns. */
#ifndef SPMV_KERNELS_FAMILIES_SELL_WINDOW_H
#define SPMV_KERNELS_FAMILIES_SELL_WINDOW_H

#include "kernels/families/sell/piece.h"

struct window {
    const struct slicing *slicing;
    const struct keyed *row_order; /* if not NULL, `rows` are positions in it */
    struct interval rows;
    struct interval task_rows;
    struct drafting *drafting;
    struct marks marks;
};

/* The entries in `cols`, with 16-bit indices for as many as the variant allows and that pays for. */
void window_append(const struct window *window, struct interval cols, bool adds);

/* All entries of a symmetric matrix, storing only the lower of each pair that lies within the task. A task
 * thus writes to its own rows alone, and needs neither atomics nor a reduction. */
void window_append_symmetric(const struct window *window);

#endif
