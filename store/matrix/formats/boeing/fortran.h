/* The part of Fortran's formatted input that Boeing files use. */
#ifndef SPMV_STORE_MATRIX_FORMATS_BOEING_FORTRAN_H
#define SPMV_STORE_MATRIX_FORMATS_BOEING_FORTRAN_H

#include "store/matrix/text/records.h"

enum { FORTRAN_FIELDS_MAX = 512, FORTRAN_WIDTH_MAX = 255 };

struct fortran_field {
    int column, width; /* from 0 */
    int decimals;      /* of a number that has no point */
    int scale;         /* a number that has no exponent is divided by ten to this */
};

struct fortran_format {
    int count; /* 0 for (*), whose numbers are separated by blanks */
    struct fortran_field fields[FORTRAN_FIELDS_MAX];
};

/* Takes a format such as (1P,4D20.12) off the front of `rest`. */
bool fortran_take_format(struct text_span *rest, struct fortran_format *format);

/* Cuts a line into its fields, trimmed, and returns how many it has; or 0 if it does not follow the format.
 * Fortran would take a line that is off by a column for other numbers, so this is stricter. */
int fortran_cut(const struct fortran_format *format, struct text_span line,
                struct text_span fields[FORTRAN_FIELDS_MAX]);

struct fortran_real {
    double value;
    bool rescaled; /* by an implied point or a scale factor */
    bool has_comma;
};

/* `field` is NULL to read the number as it is written. Fails if it is none, or too large for a double. */
bool fortran_real(struct text_span text, const struct fortran_field *field, struct fortran_real *real);

#endif
