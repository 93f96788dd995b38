/* Which rows share a chunk, and the steps that they take. */
#ifndef SPMV_KERNELS_FAMILIES_SELL_STEPS_H
#define SPMV_KERNELS_FAMILIES_SELL_STEPS_H

#include "kernels/base/sort.h"
#include "kernels/families/sell/marks.h"
#include "kernels/families/sell/sell.h"

/* Consecutive entries of one row, of which some may not be present. */
struct stretch {
    int64_t first;
    uint32_t span;
    uint32_t row;
    uint32_t length;                /* the present ones */
    uint32_t pairs, triples, quads; /* as in struct run_heads */
};

struct step_rules {
    int height;
    bool sorts;          /* the rows, longest first */
    bool weighs_sorting; /* and leaves them as they are where it would not pay */
    bool spreads;        /* long rows over the lanes */
    bool pads;           /* with zeros */
    bool triples;        /* count as quads */
};

/* Some rows in the order of their chunks. The caller brings the arrays. */
struct chunking {
    struct marks marks;
    struct step_rules rules;
    struct stretch *rows;
    struct keyed *order; /* twice as long as `rows` */
    int64_t count, long_rows;
};

/* Fills in all after the row. */
TIGHT void stretch_count(struct marks marks, struct stretch *stretch)
{
    uint32_t length = marks.present ? 0 : stretch->span, pairs = 0, triples = 0, quads = 0;
    for (int64_t entry = stretch->first, end = entry + stretch->span;
         (marks.present || marks.linked) && entry < end; entry += WORD_ENTRIES) {
        struct run_heads heads = run_heads_at(marks, entry, end);
        length += marks.present ? count_bits(heads.entries) : 0;
        pairs += count_bits(heads.pairs);
        if (heads.triples) {
            triples += count_bits(heads.triples);
            quads += count_bits(heads.quads);
        }
    }
    stretch->length = length;
    stretch->pairs = pairs;
    stretch->triples = triples;
    stretch->quads = quads;
}

/* To the part of a long row that a lane takes, which must then be counted again. */
TIGHT void stretch_narrow_to_lane(struct stretch *row, int lane, int height)
{
    int64_t first = (int64_t)row->span * lane / height;
    row->span = (int64_t)row->span * (lane + 1) / height - first;
    row->first += first;
}

/* For counted rows, fills in the order and the long rows. */
void chunking_arrange(struct chunking *chunking);

/* The steps of the chunk whose first row has this rank. */
struct sell_steps chunking_steps(const struct chunking *chunking, int64_t rank);

#endif
