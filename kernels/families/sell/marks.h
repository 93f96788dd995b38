/* A bit for each entry of a matrix, so that conversion finds the runs of a row a word at a time, with no
 * branch on its columns. */
#ifndef SPMV_KERNELS_FAMILIES_SELL_MARKS_H
#define SPMV_KERNELS_FAMILIES_SELL_MARKS_H

#include "kernels/base/csr.h"

#include <endian.h>

/* What one load has, wherever in a byte it starts. No run continues from one word into the next. */
enum { WORD_ENTRIES = 56 };

struct marks {
    const uint8_t *present; /* it is to be stored; NULL if all are */
    const uint8_t *linked;  /* the next entry has the next column; NULL for singles alone */
};

/* The entries of a word, and those that start each kind of step when runs are cut front to back. Triples
 * include the quads, and pairs their halves. */
struct run_heads {
    uint64_t entries, pairs, triples, quads;
};

/* These write whole bytes, so no other thread may mark neighbours of entries [first, end) in the same array.
 * The last column is linked to nothing, so that a triple always has a fourth column. */
void mark_links(const struct csr *a, int64_t first, int64_t end, uint8_t *bits);
/* Where being nonzero is as wanted. Ranges must come in order. */
void mark_flags(const uint8_t *flags, bool wanted, int64_t first, int64_t end, uint8_t *bits);

TIGHT uint64_t marks_from(const uint8_t *bits, int64_t entry)
{
    uint64_t word = 0;
    memcpy(&word, bits + (uint64_t)entry / 8, sizeof word);
    return le64toh(word) >> (uint64_t)entry % 8;
}

TIGHT uint64_t present_entries(struct marks marks, int64_t entry, int64_t end)
{
    uint64_t all = (UINT64_C(1) << (end - entry < WORD_ENTRIES ? end - entry : WORD_ENTRIES)) - 1;
    return marks.present ? all & marks_from(marks.present, entry) : all;
}

TIGHT struct run_heads run_heads_of(uint64_t entries, uint64_t linked)
{
    const uint64_t every_fourth = UINT64_C(0x1111111111111111);
    uint64_t links = linked & entries & entries >> 1, starts = links & ~(links << 1), heads = 0;
    if (links == starts)
        return (struct run_heads){entries, .pairs = links};
        /* Adding its first bit to a run clears it, which picks out the runs that start in one phase. */
#pragma GCC unroll 4
    for (int phase = 0; phase < 4; phase++)
        heads |= links & ~(links + (starts & every_fourth << phase)) & every_fourth << phase;
    uint64_t triples = heads & links >> 1, quads = triples & links >> 2;
    return (struct run_heads){entries, heads | quads << 2, triples, quads};
}

TIGHT struct run_heads run_heads_at(struct marks marks, int64_t entry, int64_t end)
{
    return run_heads_of(present_entries(marks, entry, end),
                        marks.linked ? marks_from(marks.linked, entry) : 0);
}

#endif
