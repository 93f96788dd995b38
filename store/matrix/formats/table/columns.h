/* Which column of a table is which: as the options say, or its header, or else by position. */
#ifndef SPMV_STORE_MATRIX_FORMATS_TABLE_COLUMNS_H
#define SPMV_STORE_MATRIX_FORMATS_TABLE_COLUMNS_H

#include "store/matrix/text/preamble.h"

/* `text` is on the first entry. Fills in the layout's fields, roles, margin, numbering and attributes. */
bool table_columns_find(const struct text *text, const struct preamble *preamble, struct layout *layout);

#endif
