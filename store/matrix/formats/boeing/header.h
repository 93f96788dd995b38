/* The header of a Harwell-Boeing or Rutherford-Boeing file: a title, the counts of lines, the type with the
 * sizes, the formats, and in Harwell-Boeing perhaps a line about right-hand sides. */
#ifndef SPMV_STORE_MATRIX_FORMATS_BOEING_HEADER_H
#define SPMV_STORE_MATRIX_FORMATS_BOEING_HEADER_H

#include "store/matrix/assemble/assemble.h"
#include "store/matrix/formats/boeing/fortran.h"

enum boeing_part { BOEING_POINTERS, BOEING_INDICES, BOEING_VALUES, BOEING_RIGHT_SIDE, BOEING_PARTS };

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

#endif
