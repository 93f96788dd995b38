/* A table between the reading of its entries and the making of its matrix. */
#ifndef SPMV_STORE_MATRIX_FORMATS_TABLE_TABLE_H
#define SPMV_STORE_MATRIX_FORMATS_TABLE_TABLE_H

#include "store/matrix/text/preamble.h"

struct table {
    struct text text;
    struct preamble preamble;
    struct layout layout;
    struct triplets triplets;
    int64_t first_line;
    char first_quote[QUOTE_BYTES];
    int64_t first[2], least, most[2]; /* the first entry's indices, and the extremes of the others' */
    int64_t listed;                   /* entries, before any is dropped or mirrored */
    int base;                         /* once it is settled */
    bool is_mirrored, has_both_sides;
};

/* Decides which column is which: as the options say, or the header, or else by position. `text` is on the
 * first entry. Fills in the layout's fields, roles, margin, numbering and attributes. */
bool table_columns_find(const struct text *text, const struct preamble *preamble, struct layout *layout);

/* Decides the first id and the shape, from the options, the statements and the ids, in that order. */
bool table_settle_shape(struct table *table);

/* Decides whether the entries are mirrored. The shape is settled. */
bool table_settle_symmetry(struct table *table);

/* Each fails if the finished matrix belies a statement. */
bool table_check_count(const struct table *table, const struct csr *a);
bool table_check_symmetry(const struct table *table, const struct csr *a);

#endif
