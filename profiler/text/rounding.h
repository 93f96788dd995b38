/* A decimal significand and exponent to the nearest double, by one multiplication. The idea is that of Eisel
 * and Lemire; this form takes 64 bits of each power of ten, and declines what those leave in doubt. */
#ifndef SPMV_PROFILER_TEXT_ROUNDING_H
#define SPMV_PROFILER_TEXT_ROUNDING_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { ROUNDING_DIGITS_MAX = 19 /* 10^19 < 2^64 */, POWER_LEAST = -326, POWER_MOST = 324 };

__extension__ typedef unsigned __int128 uint128_t;

/* The leading 128 bits of each power of ten, rounded up. */
extern uint128_t powers_of_ten[POWER_MOST - POWER_LEAST + 1];

/* Of ten to this power, rounded down. */
static inline int log2_of_power(int power)
{
    return power * 1741647 >> 19;
}

/* Rounds significand * 10^exponent. If `truncated`, further digits follow the significand's full 19. Declines
 * results that are subnormal, huge, or too near the middle between two doubles. */
static inline bool round_decimal(uint64_t significand, int64_t exponent, bool truncated, double *value)
{
    *value = 0;
    if (significand == 0)
        return true;
    if (exponent < POWER_LEAST || exponent > POWER_MOST)
        return false;
    uint64_t power = (uint64_t)(powers_of_ten[exponent - POWER_LEAST] >> 64);
    int zeros = __builtin_clzll(significand);
    uint64_t product = (uint64_t)((uint128_t)(significand << zeros) * power >> 64);

    /* The true product is less than 3 above this one. Digits that were cut off add less than 2^zeros <= 16.
     */
    uint64_t doubt = truncated ? 19 : 2;
    int dropped = 10 + (int)(product >> 63);
    uint64_t half = UINT64_C(1) << (dropped - 1), rest = product & (2 * half - 1);
    int biased = 1023 + 52 + 1 + dropped + log2_of_power((int)exponent) - zeros;
    if (half - rest <= doubt || biased < 1 || biased > 2045)
        return false;
    /* The leading bit, and any carry out of it, add to the exponent. */
    uint64_t bits = ((uint64_t)(biased - 1) << 52) + (product >> dropped) + (rest > half);
    memcpy(value, &bits, sizeof bits);
    return true;
}

#endif
