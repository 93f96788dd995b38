/* Lays out one piece. The same code runs twice: first to measure, then to write. */
#ifndef SPMV_KERNELS_FAMILIES_SELL_PIECE_H
#define SPMV_KERNELS_FAMILIES_SELL_PIECE_H

#include "kernels/base/sort.h"
#include "kernels/families/sell/sell.h"

/* The entries of one row that go into the piece. */
struct row_entries {
    int64_t first;
    uint32_t length;
    uint32_t row;
};

struct piece_writer {
    const struct csr *a;
    const struct coder *coder;
    const struct sell *format; /* only its height is set while measuring */
    bool spreads_long_rows;
    struct sell_cursor at;
    struct row_entries *spans;
    struct keyed *order; /* twice as many as spans */
};

/* Appends the first `count` of writer->spans as a piece, of which the caller sets first_col, narrow, adds and
 * mirrors. With `sort`, the longest come first. */
void piece_append(struct piece_writer *writer, struct sell_piece piece, int64_t count, bool sort);

/* Whether to take the first of `count` rows, which are in descending order of length, as a chunk by itself.
 */
bool row_stands_out(const uint32_t lengths[], int64_t count, int height);

#endif
