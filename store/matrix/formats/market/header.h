/* The banner and the size line of a Matrix Market file. */
#ifndef SPMV_STORE_MATRIX_FORMATS_MARKET_HEADER_H
#define SPMV_STORE_MATRIX_FORMATS_MARKET_HEADER_H

#include "store/matrix/text/statements.h"

enum market_field { FIELD_REAL, FIELD_INTEGER, FIELD_PATTERN, FIELD_COMPLEX };

struct market_header {
    bool is_vector; /* the "vector" object of some writers: one column, whose index is left out */
    bool is_array;
    enum market_field field;
    enum mirroring mirror;
    int64_t size_line;
    int64_t rows, cols;
    int64_t entries;              /* lines that follow */
    int entry_fields;             /* on each of them */
    struct statements statements; /* of the comments above the size line */
};

static inline int market_value_fields(const struct market_header *header)
{
    return header->field == FIELD_PATTERN ? 0 : parts_of(header->field == FIELD_COMPLEX);
}

/* Leaves `text` before the first entry. */
bool market_header_read(struct text *text, struct market_header *header);

#endif
