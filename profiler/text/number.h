/* Text to double: correctly rounded, whatever the locale, and of the whole token or not at all. */
#ifndef SPMV_PROFILER_TEXT_NUMBER_H
#define SPMV_PROFILER_TEXT_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* How a token was written. One token cannot show what its comma means, so the reader judges the file. */
enum number_form {
    NUMBER_INVALID,
    NUMBER_TOO_LARGE,      /* for a double */
    NUMBER_PLAIN,          /* 15, 15e-1, inf, 0x1.8p0 */
    NUMBER_POINT,          /* 1.5, .15D+1, 1.5-100 */
    NUMBER_COMMA,          /* 1,5 */
    NUMBER_DOUBTFUL_COMMA, /* 1,500: read as 1.5, but it might group thousands */
};

/* Sets *value to the number times ten to the power, rounded once, unless the token is invalid or too large.
 * The token needs no terminator. With a power other than 0, it must be in decimal digits. */
enum number_form number_parse_shifted(const char *token, size_t length, int power, double *value);

static inline enum number_form number_parse(const char *token, size_t length, double *value)
{
    return number_parse_shifted(token, length, 0, value);
}

/* NaN unless it is a number without a comma. */
static inline double number_plain(const char *token, size_t length)
{
    double value = NAN;
    enum number_form form = number_parse(token, length, &value);
    return form == NUMBER_PLAIN || form == NUMBER_POINT ? value : NAN;
}

/* Takes the longest number at `at` that has the form -12.5e-3, and returns its end, or NULL if there is none
 * or it is too large. The caller checks that the token ends there. May look DIGITS_OVERREAD_BYTES further.
 * Sets *has_point if it has one. */
const char *number_scan(const char *at, double *value, bool *has_point);

/* For a token that number_parse finds invalid: one with a typographer's minus, or with thousands grouped
 * beyond doubt, as in 1,234.5, 1.234.567, 1'234 or 1 234. */
enum number_form number_parse_typeset(const char *token, size_t length, double *value);

/* Whether an integer may have lost digits in becoming `value`. 2^53 + 1 becomes 2^53. */
static inline bool is_huge_integer(double value)
{
    return fabs(value) >= 0x1p53 && !isinf(value);
}

#define HUGE_INTEGER_WARNING "integers beyond 2^53 are rounded to double precision"

#endif
