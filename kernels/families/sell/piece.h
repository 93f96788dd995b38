/* A piece is first drafted, which settles its size, and filled once the format has its arrays. */
#ifndef SPMV_KERNELS_FAMILIES_SELL_PIECE_H
#define SPMV_KERNELS_FAMILIES_SELL_PIECE_H

#include "kernels/families/sell/steps.h"
#include "kernels/parts/coding/piecewise.h"

struct interval {
    int64_t first, end;
};

enum triangle { WHOLE_ROW, ON_DIAGONAL, BELOW_DIAGONAL };

/* The entries of each row that go into a piece. */
struct selection {
    const struct csr *a;
    struct marks marks;
    struct interval cols;
    enum triangle triangle;
};

/* Of a sorted row's entries [first, end), the first at column `col` or beyond. Most cuts miss the row. */
TIGHT int64_t cut_at(const struct csr *a, int64_t first, int64_t end, int64_t col)
{
    if (first == end || csr_col(a, first) >= col)
        return first;
    return csr_col(a, end - 1) < col ? end : csr_lower_bound(a, first, end, col);
}

/* Not yet counted. */
TIGHT struct stretch select_entries(const struct selection *selection, int64_t row)
{
    const struct csr *a = selection->a;
    struct interval cols =
        selection->triangle == ON_DIAGONAL ? (struct interval){row, row + 1} : selection->cols;
    if (selection->triangle == BELOW_DIAGONAL)
        cols.end = min64(cols.end, row);
    int64_t first = csr_start(a, row), end = csr_start(a, row + 1);
    if (cols.first > 0)
        first = cut_at(a, first, end, cols.first);
    if (cols.end < a->cols)
        end = cut_at(a, first, end, cols.end);
    return (struct stretch){first, end - first, .row = row};
}

/* Sizes of the format's arrays, or positions in them. */
struct sell_extent {
    int64_t pieces, chunks, rows, column_bytes, masks;
    int64_t slots; /* of the conversion's coding, which those of a piece that has its own share */
    int64_t differences;
};

struct sell_arrays {
    struct sell_piece *pieces;
    struct sell_chunks *chunks;
    uint32_t *rows;
    char *columns;
    uint8_t *masks;
    struct values values;
};

struct draft {
    struct draft *next;
    struct sell_piece piece; /* its rows and chunks are in scratch memory, and it has no other arrays */
    struct selection selection;
    struct step_rules rules;
    int64_t window_row; /* its window's first */
    struct sell_extent size;
    int64_t table_bytes; /* of its own dictionary, before its slots */
};

/* One task's drafts so far. */
struct drafting {
    const struct conversion *conversion;
    const struct variant *variant;
    struct selection selection;
    int64_t window_row;
    struct chunking chunking; /* its rows are the selected ones */
    struct sell_chunks *chunks;
    struct arena memory;
    struct draft *first, *last;
    struct sell_extent size;
    bool lacks_memory;
};

/* Drafts the selected rows as a piece, of which the caller sets the columns' range, adds and mirrors. */
void piece_draft(struct drafting *drafting, struct sell_piece piece, bool sort);

void stretch_add_values(const struct selection *selection, struct stretch row, struct piece_values *found);

void piece_fill(const struct draft *draft, const struct coder *coder, const struct sell_arrays *arrays,
                struct sell_extent at);

static inline struct sell_extent extent_add(struct sell_extent a, struct sell_extent b)
{
    return (struct sell_extent){a.pieces + b.pieces,
                                a.chunks + b.chunks,
                                a.rows + b.rows,
                                a.column_bytes + b.column_bytes,
                                a.masks + b.masks,
                                a.slots + b.slots,
                                a.differences + b.differences};
}

#endif
