/* A decimal significand and exponent to the nearest double, by one multiplication. The idea is that of Eisel
 * and Lemire; this form keeps 64 bits of each power of ten, and declines what those leave in doubt. */
#ifndef SPMV_PROFILER_TEXT_ROUNDING_H
#define SPMV_PROFILER_TEXT_ROUNDING_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { ROUNDING_DIGITS_MAX = 19 /* 10^19 < 2^64 */, POWER_LEAST = -326, POWER_MOST = 308 };

__extension__ typedef unsigned __int128 uint128_t;

/* 10^k = (significand + d) * 2^exponent, where the significand's top bit is set and 0 <= d < 1 + 2^-40. */
struct power_of_ten {
    uint64_t significand;
    int exponent;
};

extern struct power_of_ten powers_of_ten[POWER_MOST - POWER_LEAST + 1];

/* Rounds significand * 10^exponent. If `truncated`, further digits follow the significand's full 19. Declines
 * results that are subnormal, huge, or too near the middle between two doubles. */
static inline bool round_decimal(uint64_t significand, int64_t exponent, bool truncated, double *value)
{
    *value = 0;
    if (significand == 0)
        return true;
    if (exponent < POWER_LEAST || exponent > POWER_MOST)
        return false;
    const struct power_of_ten *power = &powers_of_ten[exponent - POWER_LEAST];
    int zeros = __builtin_clzll(significand);
    uint64_t product = (uint64_t)((uint128_t)(significand << zeros) * power->significand >> 64);

    /* The true product is less than 3 above this one. Digits that were cut off add less than 2^zeros <= 16.
     */
    uint64_t doubt = truncated ? 19 : 2;
    int dropped = 10 + (int)(product >> 63);
    uint64_t half = UINT64_C(1) << (dropped - 1), rest = product & (2 * half - 1);
    int biased = 1023 + 52 + 64 + dropped + power->exponent - zeros;
    if (half - rest <= doubt || biased < 1 || biased > 2045)
        return false;
    /* The leading bit, and any carry out of it, add to the exponent. */
    uint64_t bits = ((uint64_t)(biased - 1) << 52) + (product >> dropped) + (rest > half);
    memcpy(value, &bits, sizeof bits);
    return true;
}

#endif
