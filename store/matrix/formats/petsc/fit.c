/* Numbers that are read as the wrong type are seldom of a usual size, and seldom round: the floats 4 and 0.1
 * make the double 512.00011787414561, and the lower half of a double is as good as random. */
#include "store/matrix/formats/petsc/fit.h"

#include "store/matrix/formats/petsc/values.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define FLOAT_SIGN UINT32_C(0x80000000)

static bool is_usual(double number)
{
    return number == 0 || (fabs(number) >= 0x1p-40 && fabs(number) < 0x1p40);
}

/* The bits that a number saves by ending in zeros: in binary, or in its first `digits` decimal digits. */
static double roundness_bits(double number, int binary_zeros, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits - 1, fabs(number));
    int zeros = 0;
    while (text[digits - zeros] == '0')
        zeros++;
    return fmax(binary_zeros, zeros * M_LN10 / M_LN2);
}

static double float_roundness_bits(const unsigned char *data)
{
    double number = petsc_real(data, 4);
    int zeros = __builtin_ctzll((uint64_t)petsc_integer(data, 4) | 1U << (FLT_MANT_DIG - 1));
    return number == 0 ? 32 : roundness_bits(number, zeros, FLT_DIG + 1);
}

/* The first distinct values decide. A double that is short as it stands says nothing, and neither its last
 * bits nor its last digits count, which are rounding noise. */
enum eight_byte_fit petsc_fit_eight_bytes(const unsigned char *data, int64_t count)
{
    enum { SAMPLES_MAX = 32, NOISE_BITS = 16, SURE_DIGITS = 13, USUAL_BITS = 2, CONVINCING_BITS = 16 };
    uint64_t samples[SAMPLES_MAX];
    int sampled = 0;
    double lead_bits = 0;
    bool has_conjugates = false;
    for (const unsigned char *at = data; at < data + 8 * count && sampled < SAMPLES_MAX; at += 8) {
        uint64_t bits = (uint64_t)petsc_integer(at, 8);
        double number = petsc_real(at, 8);
        bool says_nothing = bits << 29 == 0 || (fabs(number) < 0x1p21 && number == trunc(number));
        for (int i = 0; i < sampled && !says_nothing; i++) {
            says_nothing = (samples[i] ^ bits) >> NOISE_BITS == 0;
            has_conjugates |= (uint32_t)(samples[i] ^ bits) == FLOAT_SIGN;
        }
        if (says_nothing)
            continue;
        if (!is_usual(petsc_real(at, 4)) || !is_usual(petsc_real(at + 4, 4)))
            return FITS_FLOAT64;
        samples[sampled++] = bits;
        lead_bits += USUAL_BITS + float_roundness_bits(at) + float_roundness_bits(at + 4) -
                     roundness_bits(number, __builtin_ctzll(bits), SURE_DIGITS);
    }
    if (lead_bits < CONVINCING_BITS)
        return FITS_FLOAT64;
    return has_conjugates ? FITS_COMPLEX64_WITH_CONJUGATES : FITS_COMPLEX64_BETTER;
}
