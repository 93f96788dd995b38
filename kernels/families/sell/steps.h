/* Which rows share a chunk, and the steps that they take. */
#ifndef SPMV_KERNELS_FAMILIES_SELL_STEPS_H
#define SPMV_KERNELS_FAMILIES_SELL_STEPS_H

#include "kernels/base/sort.h"
#include "kernels/families/sell/sell.h"

/* Consecutive entries of one row. */
struct stretch {
    int64_t first;
    uint32_t length;
    uint32_t row;
    /* What can be cut from its runs of adjacent columns, front to back. Triples are the quads, and the three
     * entries that end a run where a fourth column exists. */
    uint32_t pairs, quads, triples;
};

struct step_rules {
    int height;
    bool sorts;          /* the rows, longest first */
    bool weighs_sorting; /* and leaves them as they are where it would not pay */
    bool spreads;        /* long rows over the lanes */
    bool wide;
    bool pads;    /* with zeros */
    bool triples; /* count as quads */
};

/* Some rows in the order of their chunks. The caller brings the arrays. */
struct chunking {
    const struct csr *a;
    struct step_rules rules;
    struct stretch *rows;
    struct keyed *order; /* twice as long as `rows` */
    int64_t count, long_rows;
};

void stretch_count_runs(const struct csr *a, struct stretch *stretch);

/* The part of a long row that a lane takes, without its runs counted. */
struct stretch stretch_for_lane(struct stretch row, int lane, int height);

/* Fills in the order and the long rows. */
void chunking_arrange(struct chunking *chunking);

/* The steps of the chunk whose first row has this rank. */
struct sell_steps chunking_steps(const struct chunking *chunking, int64_t rank);

#endif
