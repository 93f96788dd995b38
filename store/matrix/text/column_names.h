/* The names in the header of a table or a vector. */
#ifndef SPMV_STORE_MATRIX_TEXT_COLUMN_NAMES_H
#define SPMV_STORE_MATRIX_TEXT_COLUMN_NAMES_H

#include "store/matrix/text/text.h"

/* The first five are the roles of the same numbers. */
enum column_name { NAME_ROW, NAME_COL, NAME_REAL, NAME_IMAGINARY, NAME_ASIDE, NAME_EMPTY, NAME_UNKNOWN };

struct header {
    int count;
    enum column_name names[COLUMNS_MAX];
    struct field fields[COLUMNS_MAX]; /* within the line */
};

/* `line` ends in '\n'. */
struct header header_parse(const char *line, char separator);

/* How many columns have this name. */
int header_count(const struct header *header, enum column_name name);

static inline bool header_has(const struct header *header, enum column_name name)
{
    return header_count(header, name) > 0;
}

static inline bool header_names_ids(const struct header *header)
{
    return header_has(header, NAME_ROW) && header_has(header, NAME_COL);
}

#endif
