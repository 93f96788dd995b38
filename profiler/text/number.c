#include "profiler/text/number.h"

#include "profiler/text/digits.h"
#include "profiler/text/rounding.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A point halfway between two doubles has at most 768 significant digits. Beyond those, all that matters
     * is whether any digit is nonzero. */
    DECIDING_DIGITS_MAX = 768,
    EXPONENT_CAP = 100000000, /* beyond any double, however many digits a line holds */
    UNUSUAL_TOKEN_BYTES = 64,
};

/* The digits of [first, end), skipping the mark, times ten to the exponent. */
struct decimal {
    const char *first, *end;
    const char *mark;     /* the point or comma, or NULL */
    uint64_t significand; /* the first ROUNDING_DIGITS_MAX digits */
    int64_t digits;       /* without leading zeros */
    int64_t exponent;
};

static const char *scan_digits(const char *at, const char *end, struct decimal *decimal)
{
    if (decimal->digits == 0)
        while (at < end && *at == '0')
            at++;
    for (; at < end && is_digit(*at); at++)
        if (decimal->digits++ < ROUNDING_DIGITS_MAX)
            decimal->significand = decimal->significand * 10 + (uint64_t)(*at - '0');
    return at;
}

/* Fortran writes D or Q for E, and drops the letter to make room for a third digit. */
static bool scan_exponent(const char *at, const char *end, struct decimal *decimal)
{
    char letter = (char)(*at | 0x20);
    if (letter == 'e' || letter == 'd' || letter == 'q')
        at++;
    else if (!decimal->mark || (*at != '+' && *at != '-') || end - at != 4)
        return false;

    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end)
        return false;
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++)
        if (exponent < EXPONENT_CAP)
            exponent = exponent * 10 + (*at - '0');
    decimal->exponent += negative ? -exponent : exponent;
    return at == end;
}

static bool scan_decimal(const char *at, const char *end, struct decimal *decimal)
{
    *decimal = (struct decimal){.first = at};
    at = scan_digits(at, end, decimal);
    if (at < end && (*at == '.' || *at == ',')) {
        decimal->mark = at;
        at = scan_digits(at + 1, end, decimal);
        decimal->exponent = decimal->mark + 1 - at;
    }
    decimal->end = at;
    bool has_digits = at - decimal->first > (decimal->mark ? 1 : 0);
    return has_digits && (at == end || scan_exponent(at, end, decimal));
}

/* Respelled without a decimal mark, which leaves strtod nothing that depends on the locale. */
static double convert_long(const struct decimal *decimal)
{
    char text[DECIDING_DIGITS_MAX + sizeof "1e-9223372036854775808"];
    int length = 0;
    bool more = false;
    for (const char *at = decimal->first; at < decimal->end; at++) {
        if (at == decimal->mark || (length == 0 && *at == '0'))
            continue;
        if (length < DECIDING_DIGITS_MAX)
            text[length++] = *at;
        else
            more |= *at != '0';
    }
    if (more)
        text[length++] = '1';
    snprintf(text + length, sizeof text - (size_t)length, "e%lld",
             (long long)(decimal->exponent + decimal->digits - length));
    return strtod(text, NULL);
}

/* Infinities, NaNs and C's hexadecimal form. */
static enum number_form parse_unusual(const char *token, size_t length, double *value)
{
    char text[UNUSUAL_TOKEN_BYTES];
    if (length == 0 || length >= sizeof text || token[0] <= ' ')
        return NUMBER_INVALID;
    memcpy(text, token, length);
    text[length] = '\0';
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return NUMBER_INVALID;
    char *end;
    errno = 0;
    double parsed = strtod_l(text, &end, c_locale);
    bool overflowed = errno == ERANGE && isinf(parsed);
    freelocale(c_locale);
    if (end != text + length)
        return NUMBER_INVALID;
    if (overflowed)
        return NUMBER_TOO_LARGE;
    *value = parsed;
    return NUMBER_PLAIN;
}

static enum number_form form_of(const struct decimal *decimal, const char *token_end)
{
    if (!decimal->mark)
        return NUMBER_PLAIN;
    if (*decimal->mark == '.')
        return NUMBER_POINT;
    ptrdiff_t before = decimal->mark - decimal->first;
    bool may_group = before >= 1 && before <= 3 && *decimal->first != '0' && decimal->end == token_end &&
                     token_end - decimal->mark == 4;
    return may_group ? NUMBER_DOUBTFUL_COMMA : NUMBER_COMMA;
}

enum number_form number_parse_shifted(const char *token, size_t length, int power, double *value)
{
    bool negative = length > 0 && *token == '-';
    bool has_sign = negative || (length > 0 && *token == '+');
    struct decimal decimal;
    if (!scan_decimal(token + has_sign, token + length, &decimal))
        return power == 0 ? parse_unusual(token, length, value) : NUMBER_INVALID;
    decimal.exponent += power;

    double magnitude;
    int64_t cut = decimal.digits > ROUNDING_DIGITS_MAX ? decimal.digits - ROUNDING_DIGITS_MAX : 0;
    if (!round_decimal(decimal.significand, decimal.exponent + cut, cut > 0, &magnitude))
        magnitude = convert_long(&decimal);
    if (isinf(magnitude))
        return NUMBER_TOO_LARGE;
    *value = negative ? -magnitude : magnitude;
    return form_of(&decimal, token + length);
}

/* Returns the end of an exponent of up to three digits, or NULL. */
static inline const char *scan_short_exponent(const char *at, int64_t *exponent)
{
    bool negative = *at == '-';
    at += negative | (*at == '+');
    const char *first = at;
    int64_t size = 0;
    for (; is_digit(*at) && at < first + 3; at++)
        size = size * 10 + (*at - '0');
    *exponent += negative ? -size : size;
    return at > first ? at : NULL;
}

const char *number_scan(const char *at, double *value, bool *has_point)
{
    const char *token = at, *first = at + (*at == '-');
    uint64_t significand = 0;
    int64_t exponent = 0;
    if (is_digit(first[0]) && first[1] == '.') {
        significand = (uint64_t)(*first - '0');
        at = first + 1;
    } else {
        at = digits_scan(first, &significand);
    }
    int64_t digits = at - first;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = digits_scan(fraction, &significand);
        exponent = fraction - at;
        digits -= exponent;
        *has_point = true;
    }
    if ((*at | 0x20) == 'e')
        at = scan_short_exponent(at + 1, &exponent);
    if (digits == 0 || !at)
        return NULL;
    for (const char *zero = first; digits > ROUNDING_DIGITS_MAX && (*zero == '0' || *zero == '.'); zero++)
        digits -= *zero == '0';

    double magnitude;
    if (digits > ROUNDING_DIGITS_MAX || !round_decimal(significand, exponent, false, &magnitude))
        return number_parse(token, (size_t)(at - token), value) == NUMBER_TOO_LARGE ? NULL : at;
    /* Signs are often as good as random, so this must not branch. */
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits |= (uint64_t)(first - token) << 63;
    memcpy(value, &bits, sizeof bits);
    return at;
}
