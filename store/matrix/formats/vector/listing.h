/* A vector in plain text, between the reading of its lines and the settling of what they mean. */
#ifndef SPMV_STORE_MATRIX_FORMATS_VECTOR_LISTING_H
#define SPMV_STORE_MATRIX_FORMATS_VECTOR_LISTING_H

#include "store/matrix/text/preamble.h"

/* What the file says of the two numbers on each line of a vector that was read as complex. */
enum pairing { PAIRS_ARE_VALUES, PAIRS_UNNAMED, PAIRS_OF_UNKNOWN_NAMES };

struct listing {
    struct text text;
    struct layout layout;
    struct vector *vector;
    int64_t capacity;
    int64_t next_index; /* where the lines are numbered */
    enum pairing pairing;
    bool is_one_column; /* each line has one number and nothing else */
    bool has_heading;

    /* What the start of the file states about the rest. */
    struct statements statements;
    char comment[HEADING_BYTES]; /* the last above the values, which may name the columns */
    struct statement first;      /* the first line of numbers */
    bool starts_whole;           /* its first field is digits alone */
    bool first_is_the_size;      /* it gives the wanted length, and is not as wide as the next */
};

/* Looks at the head alone, and consumes nothing. Fails for a format or a line that no vector can have. */
bool vector_opening_read(struct source *source, struct listing *listing);

/* Fails at the "" that pandas and spreadsheets write for a missing value, which would otherwise pass for an
 * empty line. The present line is split with its comments. */
bool vector_check_filled(const struct text *text);

/* Drops what is not values, where that is beyond doubt given the matrix. Fails where it is in doubt, or where
 * the file states another length. */
bool vector_settle(const struct listing *listing);

#endif
