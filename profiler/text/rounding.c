#include "profiler/text/rounding.h"

enum {
    EXACT_POWER_MOST = 55, /* 5^55 < 2^128 */
    LIMBS = 32,            /* of 32 bits: room for 5^324 * 2^128, and for 2^1023 / 5^326 to keep 128 bits */
};

uint128_t powers_of_ten[POWER_MOST - POWER_LEAST + 1];

static uint128_t leading_bits(const uint32_t limbs[LIMBS])
{
    int top = LIMBS - 1;
    while (limbs[top] == 0)
        top--;
    uint128_t bits = 0;
    for (int limb = top; limb > top - 4; limb--)
        bits = bits << 32 | limbs[limb];
    int shift = __builtin_clz(limbs[top]);
    return bits << shift | (uint64_t)limbs[top - 4] >> (32 - shift);
}

/* Powers of five have the same leading bits. */
__attribute__((constructor)) static void compute_powers(void)
{
    uint32_t rising[LIMBS] = {[4] = 1}, falling[LIMBS] = {[LIMBS - 1] = UINT32_C(1) << 31};
    for (int power = 0; power <= POWER_MOST; power++) {
        powers_of_ten[power - POWER_LEAST] = leading_bits(rising) + (power > EXACT_POWER_MOST);
        uint64_t carry = 0;
        for (int limb = 0; limb < LIMBS; limb++) {
            carry = (carry >> 32) + (uint64_t)rising[limb] * 5;
            rising[limb] = (uint32_t)carry;
        }
    }
    for (int power = -1; power >= POWER_LEAST; power--) {
        uint64_t rest = 0;
        for (int limb = LIMBS - 1; limb >= 0; limb--) {
            rest = rest % 5 << 32 | falling[limb];
            falling[limb] = (uint32_t)(rest / 5);
        }
        powers_of_ten[power - POWER_LEAST] = leading_bits(falling) + 1;
    }
}
