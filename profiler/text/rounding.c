#include "profiler/text/rounding.h"

struct power_of_ten powers_of_ten[POWER_MOST - POWER_LEAST + 1];

/* Walks from 10^0 in 128 bits. Each step rounds down, by less than a part in 2^120. */
static void fill_powers(int step)
{
    uint128_t significand = 1;
    int exponent = 0;
    for (int power = 0; power >= POWER_LEAST && power <= POWER_MOST; power += step) {
        for (; significand >> 127 == 0; exponent--)
            significand <<= 1;
        powers_of_ten[power - POWER_LEAST] =
            (struct power_of_ten){(uint64_t)(significand >> 64), exponent + 64};
        significand = step > 0 ? (significand >> 4) * 10 : significand / 10;
        exponent += step > 0 ? 4 : 0;
    }
}

__attribute__((constructor)) static void fill_powers_of_ten(void)
{
    fill_powers(1);
    fill_powers(-1);
}
