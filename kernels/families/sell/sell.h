/* The sliced representation behind SELLPACK, SELL-C-sigma, Sell-c-R, LAV and the remainders of other formats
 * (Kreutzer et al., SIAM J. Sci. Comput. 2014; Yesil et al., PPoPP 2023).
 *
 * A *chunk* is `height` rows that advance together. Each *step* stores one entry of each, side by side, so a
 * step is one vector operation and no row is ever summed across lanes. Steps that some lanes have run out
 * before are *ragged*, and carry a mask. A row far longer than its neighbours is a chunk by itself, spread
 * over all lanes.
 *
 * A *piece* is the chunks of some rows within one interval of columns. An interval of at most 65536 columns
 * has 16-bit indices. A row's first piece sets y and later ones add to it. A task runs its pieces in order.
 */
#ifndef SPMV_KERNELS_FAMILIES_SELL_SELL_H
#define SPMV_KERNELS_FAMILIES_SELL_SELL_H

#include "kernels/catalog/family.h"

enum {
    SELL_HEIGHT, /* rows that advance together */
    SELL_SIGMA,  /* rows are sorted by length within windows of this many */
    SELL_PANEL,  /* columns to a panel */
};

enum { NARROW_COLS = 1 << 16 };

struct sell_chunk {
    uint32_t full_steps;
    uint32_t ragged_steps;
};

/* Positions in the arrays of a struct sell. */
struct sell_cursor {
    int64_t piece, chunk, mask, row, column_byte, slot;
};

struct sell_piece {
    struct sell_cursor start;
    int32_t first_col; /* indices count from here */
    int32_t first_row; /* if not `listed` */
    int32_t long_rows; /* which come first */
    int32_t other_rows;
    int32_t row_ahead, col_ahead; /* where the next window is likely to start on new lines of y and of x */
    bool listed;                  /* the rows are not consecutive, so they are in the format's list */
    bool narrow;
    bool adds;
    bool mirrors; /* each entry (i, j) also stands for (j, i), and row j belongs to the same task */
};

struct sell {
    int height;
    bool gather;
    bool prefetch;
    struct sell_cursor *task_starts; /* and then the end */
    struct sell_piece *pieces;
    struct sell_chunk *chunks;
    uint8_t *masks;
    uint32_t *rows;
    char *columns;
    struct values values;
};

DECLARE_COMPLEX_TASK(sell_task);

/* What to slice, and how. */
struct slicing {
    const struct csr *a;
    struct variant variant; /* for the settings of the sell family that are not shared parts */
    bool sorted;            /* the columns of each row ascend, which every cut between columns needs */
    int64_t first_col, end_col;
    bool adds;            /* an earlier phase has set y */
    const int64_t *parts; /* that phase's rows for each thread, to follow it without a barrier; or NULL */
};

/* Builds the format and adds its phase. */
bool sell_add_phase(struct conversion *conversion, const struct slicing *slicing);

/* For a format that has set y, in `parts`, from some entries of the sorted conversion->a: adds the others. */
bool sell_add_remainder(struct conversion *conversion, const uint8_t *taken, const int64_t *parts);

/* Adds the work of slicing `nnz` entries in `rows` rows with the variant's settings. */
void sell_estimate(const struct variant *variant, const struct traits *traits, double nnz, double rows,
                   struct work *work);

/* Adds the work of a remainder that holds `share` of the entries. */
void sell_estimate_remainder(const struct variant *variant, const struct traits *traits, double share,
                             struct work *work);

/* Whether the templates have code for this chunk height with the variant's other settings. */
bool sell_height_is_compiled(const struct variant *variant, const struct traits *traits);

#endif
