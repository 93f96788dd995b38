/* What the start of a vector file states about the rest: in its comments, its titles and its first line. */
#ifndef SPMV_STORE_MATRIX_FORMATS_VECTOR_OPENING_H
#define SPMV_STORE_MATRIX_FORMATS_VECTOR_OPENING_H

#include "store/matrix/text/preamble.h"

struct vector_opening {
    struct statements statements;
    char comment[HEADING_BYTES]; /* the last above the values, which may name the columns */

    struct statement first; /* the first line of numbers */
    bool starts_whole;      /* its first field is digits alone */
    bool first_is_the_size; /* it gives the wanted length, and is not as wide as the next */
};

/* Looks at the head alone, and consumes nothing. Fails for a format or a line that no vector can have. */
bool vector_opening_read(struct source *source, struct vector_opening *opening);

/* Fails at the "" that pandas and spreadsheets write for a missing value, which would otherwise pass for an
 * empty line. The present line is split with its comments. */
bool vector_check_filled(const struct text *text);

#endif
