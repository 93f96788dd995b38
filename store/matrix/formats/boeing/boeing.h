/* What the readers of a Boeing file's matrix and of its right-hand side share. */
#ifndef SPMV_STORE_MATRIX_FORMATS_BOEING_BOEING_H
#define SPMV_STORE_MATRIX_FORMATS_BOEING_BOEING_H

#include "store/matrix/assemble/assemble.h"
#include "store/matrix/formats/boeing/fortran.h"

enum boeing_part { BOEING_POINTERS, BOEING_INDICES, BOEING_VALUES, BOEING_RIGHT_SIDE, BOEING_PARTS };

/* The header of a Harwell-Boeing or Rutherford-Boeing file: a title, the counts of lines, the type with the
 * sizes, the formats, and in Harwell-Boeing perhaps a line about right-hand sides. */
struct boeing_header {
    int64_t size_line;
    int value_parts; /* 0 for a pattern, 2 if complex */
    bool is_integer;
    enum mirroring mirror;
    bool elemental; /* a sum of small dense matrices, each on a list of variables */
    bool has_right_sides;
    int64_t
        right_sides_line; /* that describes them, or 0. Their part has fields only for a single, full one */
    char right_sides_quote[QUOTE_BYTES];
    int64_t rows, cols;
    int64_t lists; /* of indices: columns or elements */
    int64_t fields[BOEING_PARTS], lines[BOEING_PARTS];
    struct fortran_format formats[BOEING_PARTS];
};

/* Leaves `text` on the first line of the pointers. */
bool boeing_header_read(struct text *text, struct boeing_header *header);

/* Whether the present line or one of the next few is like the third of a header. Moves past it. */
bool boeing_header_follows(struct text *text, bool *follows);

/* One part of a Boeing file's body: a known count of numbers that starts on a line of its own. */
struct section {
    struct text *text;
    const struct boeing_header *header;
    enum boeing_part part;
    int64_t taken, lines;
    bool irregular;        /* some line had more or fewer numbers than the format says */
    bool free_form;        /* some line did not follow the format's columns, and was split at blanks */
    bool flush_right;      /* the first line's last number ended where its field does */
    int64_t rescaled_line; /* the first with an implied point or scale, or 0 */

    /* The present line: its fields if it was cut, else what is left of it. */
    int next_field, field_count;
    struct text_span fields[FORTRAN_FIELDS_MAX], rest;
};

/* `text` is on the section's first line. */
void section_start(struct section *section, struct text *text, const struct boeing_header *header,
                   enum boeing_part part);

bool section_integer(struct section *section, int64_t *value);
bool section_real(struct section *section, double *value);

/* Call when all its numbers are taken. Leaves `text` on the line after it. */
bool section_finish(struct section *section);

#endif
