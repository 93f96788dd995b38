/* The body of a text file, one entry a line. Blocks of lines are parsed in parallel and taken in the file's
 * order, so neither the result nor the first error depends on the team. */
#ifndef SPMV_STORE_MATRIX_TEXT_ENTRIES_H
#define SPMV_STORE_MATRIX_TEXT_ENTRIES_H

#include "store/matrix/text/statements.h"

/* What every line holds. */
struct layout {
    int field_count;
    enum column_role roles[COLUMNS_MAX];
    int margin;       /* this many fields at the start are empty */
    bool is_numbered; /* the first field is skipped, but must count up by one from line to line */
    bool attributes;  /* the value is as NetworkX writes it: {} or {'weight': 2.5} */
    bool is_script;   /* MATLAB's code closes the entries */
    int64_t base;     /* the first index */
    int64_t sides[2]; /* how many rows and columns there may be; SIDE_MAX if open */
    int64_t promised; /* how many entries there are; -1 if open */
    const char
        *range_hint[2];     /* ends the refusal of an index just below the range, and of one above; or NULL */
    const char *width_hint; /* likewise, of a line with the wrong number of fields */
    struct statements *statements; /* hears the comments after the last entry; or NULL */
};

bool layout_has(const struct layout *layout, enum column_role role);

static inline enum value_type layout_type(const struct layout *layout)
{
    return layout_has(layout, COLUMN_IMAGINARY) ? VALUE_C128 : VALUE_F64;
}

/* The entries of one block. An index that the layout lacks is 0, and a value 1. */
struct batch {
    struct text text; /* its source takes the errors and warnings that concern the batch */
    int64_t count;
    int64_t *indices[2]; /* by COLUMN_ROW and COLUMN_COL, counting from 0 */
    double *values;
    int64_t first_number; /* of a layout that is numbered */

    int64_t capacity;
    char *start;
    int64_t start_line;
    const char *tail; /* what follows its last entry */
    int64_t tail_line;
};

/* The line of one of its entries. This splits the block again, so it is for messages only. */
int64_t batch_line(const struct batch *batch, int64_t entry);

/* Warns of `entry`, unless there has been a warning of this kind. */
void batch_warn(const struct batch *batch, enum warning kind, int64_t entry, const char *message);

/* For a line that breaks the count of a numbered layout. Returns false. */
bool batch_refuse_number(const struct batch *batch, int64_t line);

/* Parses the lines that follow into `batch`, up to the first that is bad. */
bool batch_parse(struct batch *batch, const struct layout *layout);

/* Reads the rest of `text`, and finishes it. `take` gets each batch that is not empty, one at a time. */
bool entries_read(struct text *text, const struct layout *layout,
                  bool (*take)(void *context, const struct batch *batch), void *context);

#endif
