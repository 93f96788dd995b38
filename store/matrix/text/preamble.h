/* What stands above the entries of a table or a vector: titles, and perhaps a header that names the columns.
 */
#ifndef SPMV_STORE_MATRIX_TEXT_PREAMBLE_H
#define SPMV_STORE_MATRIX_TEXT_PREAMBLE_H

#include "store/matrix/text/entries.h"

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
