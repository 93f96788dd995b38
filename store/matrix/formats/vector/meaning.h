/* Numbers that have been read as a vector's values, but may be its indices, its size or its header. */
#ifndef SPMV_STORE_MATRIX_FORMATS_VECTOR_MEANING_H
#define SPMV_STORE_MATRIX_FORMATS_VECTOR_MEANING_H

#include "store/matrix/formats/vector/opening.h"

/* What the file says of the two numbers on each line of a vector that was read as complex. */
enum pairing { PAIRS_ARE_VALUES, PAIRS_UNNAMED, PAIRS_OF_UNKNOWN_NAMES };

struct vector_evidence {
    const struct text *text; /* at its end */
    const struct vector_opening *opening;
    enum pairing pairing;
    bool is_one_column; /* each line has one number and nothing else */
    bool has_heading;
};

/* Drops what is not values, where that is beyond doubt given the matrix. Fails where it is in doubt, or where
 * the file states another length. */
bool vector_settle(struct vector *vector, const struct vector_evidence *evidence);

#endif
