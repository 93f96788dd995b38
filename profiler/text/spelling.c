/* The shortest decimal is found by R. Giulietti's Schubfach method. Scale the interval of reals that round to
 * the double until it is from 1 to 10 units wide. It then holds at most one multiple of ten, which if present
 * is the answer; otherwise one of the two integers beside the scaled value is. */
#include "profiler/text/spelling.h"

#include "profiler/text/rounding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1075, DIGITS_MAX = 17 };

/* power * number / 2^128, made odd if it is inexact, so that it compares with even numbers exactly. */
static uint64_t scale(uint128_t power, uint64_t number)
{
    uint128_t product = (power >> 64) * number + ((uint128_t)(uint64_t)power * number >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* Returns digits which, times ten to *exponent, read back as `magnitude`. That is finite and above zero. */
static uint64_t shortest(double magnitude, int *exponent)
{
    uint64_t bits, hidden_bit = UINT64_C(1) << FRACTION_BITS;
    memcpy(&bits, &magnitude, sizeof bits);
    int biased = (int)(bits >> FRACTION_BITS), binary = (biased ? biased : 1) - EXPONENT_BIAS;
    uint64_t significand = bits % hidden_bit + (biased ? hidden_bit : 0);
    bool lopsided = significand == hidden_bit && biased > 1; /* the double below is half as far */

    /* In fixed point: log10 of the interval's width. */
    *exponent = (binary * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    int shift = binary + log2_of_power(-*exponent) + 1;
    uint128_t power = powers_of_ten[-*exponent - POWER_LEAST];

    /* These count quarters. A tie rounds to an even significand, so an odd one does not own its ends. */
    uint64_t middle = scale(power, 4 * significand << shift);
    uint64_t least = scale(power, (4 * significand - 2 + lopsided) << shift) + significand % 2;
    uint64_t most = scale(power, (4 * significand + 2) << shift) - significand % 2;
    for (uint64_t unit = middle >= 40 ? 10 : 1; unit > 0; unit /= 10) {
        uint64_t below = unit == 10 ? middle / 40 * 10 : middle / 4, above = below + unit;
        if ((least <= 4 * below) != (4 * above <= most))
            return least <= 4 * below ? below : above;
    }
    return middle / 4 + (middle % 4 + middle / 4 % 2 > 2);
}

static char *put_bytes(char *at, const char *bytes, int count)
{
    return mempcpy(at, bytes, (size_t)count);
}

static char *put_zeros(char *at, int count)
{
    return (char *)memset(at, '0', (size_t)count) + count;
}

char *put_count(char *at, uint64_t count)
{
    int length = 1;
    for (uint64_t bound = 10; length < COUNT_TEXT_BYTES && count >= bound; bound *= 10)
        length++;
    char *digit = at + length;
    for (; count >= 100; count /= 100) {
        unsigned pair = (unsigned)(count % 100);
        *--digit = (char)('0' + pair % 10);
        *--digit = (char)('0' + pair / 10);
    }
    digit[-1] = (char)('0' + count % 10);
    if (count >= 10)
        digit[-2] = (char)('0' + count / 10);
    return at + length;
}

/* d.ddd times ten to the exponent, without trailing zeros. */
struct scientific {
    char digits[COUNT_TEXT_BYTES];
    int length, exponent;
};

static struct scientific scientific_of(double magnitude)
{
    struct scientific number = {0};
    uint64_t digits = magnitude == 0 ? 0 : shortest(magnitude, &number.exponent);
    number.length = (int)(put_count(number.digits, digits) - number.digits);
    number.exponent += number.length - 1;
    while (number.length > 1 && number.digits[number.length - 1] == '0')
        number.length--;
    return number;
}

static char *put_scientific(char *at, const struct scientific *number, int length, char letter)
{
    *at++ = number->digits[0];
    if (length > 1)
        *at++ = '.';
    at = put_zeros(put_bytes(at, number->digits + 1, number->length - 1), length - number->length);
    *at++ = letter;
    *at++ = number->exponent < 0 ? '-' : '+';
    return put_count(put_zeros(at, abs(number->exponent) < 10), (uint64_t)abs(number->exponent));
}

char *put_real(char *at, double value)
{
    enum { PLAIN_EXPONENT_LEAST = -4, PLAIN_EXPONENT_MOST = 15 };
    if (signbit(value))
        *at++ = '-';
    if (!isfinite(value))
        return put_bytes(at, isinf(value) ? "inf" : "nan", 3);
    struct scientific number = scientific_of(fabs(value));
    if (number.exponent < PLAIN_EXPONENT_LEAST || number.exponent > PLAIN_EXPONENT_MOST)
        return put_scientific(at, &number, number.length, 'e');
    int whole = number.exponent + 1;
    if (whole <= 0)
        return put_bytes(put_zeros(put_bytes(at, "0.", 2), -whole), number.digits, number.length);
    if (whole >= number.length)
        return put_zeros(put_bytes(at, number.digits, number.length), whole - number.length);
    at = put_bytes(put_bytes(at, number.digits, whole), ".", 1);
    return put_bytes(at, number.digits + whole, number.length - whole);
}

char *put_fortran_real(char *at, double value)
{
    if (signbit(value))
        *at++ = '-';
    if (!isfinite(value))
        return put_bytes(at, isinf(value) ? "Inf" : "NaN", 3);
    struct scientific number = scientific_of(fabs(value));
    return put_scientific(at, &number, DIGITS_MAX, 'E');
}
