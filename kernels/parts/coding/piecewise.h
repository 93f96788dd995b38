/* For CODING_PIECE: the coding that suits some of a matrix's entries, whatever the others are. */
#ifndef SPMV_KERNELS_PARTS_CODING_PIECEWISE_H
#define SPMV_KERNELS_PARTS_CODING_PIECEWISE_H

#include "kernels/parts/coding/coder.h"

enum { PIECE_PLACES = 4 * BYTE_DICTIONARY };

struct piece_values {
    struct value_set set;
    int64_t limit, entries;
    bool fit_single;
    _Atomic uint64_t keys[PIECE_PLACES];
    uint16_t codes[PIECE_PLACES];
};

void piece_values_start(struct piece_values *found, bool allows_dictionary);

void piece_values_add(struct piece_values *found, const struct csr *a, int64_t first, int64_t count);

/* The leanest stream for them, and the bytes of the table that it needs. */
enum stream piece_values_stream(const struct piece_values *found, enum value_type type, int64_t *table_bytes);

/* Writes that table at the coder's slots, and points the coder to it and to `found`. */
void piece_values_tabulate(struct piece_values *found, enum value_type type, struct coder *coder);

/* If enough entries of these rows have one value to be worth a piece without slots, counts the others and,
 * unless `exceptional` is NULL, marks them there by entry. Otherwise returns 0. */
int64_t mark_exceptions(const struct csr *a, int64_t first_row, int64_t end_row, uint8_t *exceptional);

#endif
