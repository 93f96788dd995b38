/* What stands above the entries of a table or a vector: titles, and perhaps a header that names the columns.
 */
#ifndef SPMV_STORE_MATRIX_TEXT_PREAMBLE_H
#define SPMV_STORE_MATRIX_TEXT_PREAMBLE_H

#include "store/matrix/text/column_names.h"
#include "store/matrix/text/entries.h"

enum { HEADING_BYTES = 1024 };

struct preamble {
    int headings;      /* lines of it, comments aside */
    int64_t last_line; /* of the last heading; 0 if there is none */
    char last[HEADING_BYTES];
    char separator;  /* of that heading, with ' ' for blanks; 0: that of the entries */
    bool is_comment; /* that heading is a comment that names the columns */
    struct statements statements;
    bool has_sizes;        /* a line of them */
    bool is_unlike_rest;   /* the first entry is whole numbers, and the values below it floats */
    bool may_be_numbering; /* the first entry could be a header that numbers the columns */
};

/* Leaves `text` on the first entry with its separator chosen, or with no fields if there is none. An entry
 * has at least `least` numbers. Fails for a line that could as well be a damaged entry as a heading. A
 * table's stops early at a statement that is a refusal. */
bool preamble_read(struct text *text, int least, struct preamble *preamble);

/* The last heading, split by `separator`. It has no names if there is none. */
struct header preamble_header(const struct preamble *preamble, char separator);

/* How many cells at the start of the present line are empty. */
int margin_of(const struct text *text);

/* Whether the present line starts with a field in quotation marks, and goes on without them. R writes row
 * names so. */
static inline bool has_quoted_row_name(const struct text *text)
{
    return text->quoted == 1 && text->field_count > 1;
}

#endif
