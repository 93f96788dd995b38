/* Small arithmetic that C lacks. */
#ifndef SPMV_KERNELS_BASE_NUMBERS_H
#define SPMV_KERNELS_BASE_NUMBERS_H

#include <stdint.h>

/* For the innermost steps of a pass over a matrix, so that a caller's constants make its loops tight. */
#define TIGHT __attribute__((always_inline)) static inline

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

/* The instruction is not in every x86-64, and the compiler's stand-in is a call. */
static inline int count_bits(uint64_t word)
{
    word -= word >> 1 & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + (word >> 2 & UINT64_C(0x3333333333333333));
    return (int)(((word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56);
}

/* A bijection in which every bit of the result depends on every bit of `word`. */
static inline uint64_t scramble(uint64_t word)
{
    word = (word ^ word >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ word >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return word ^ word >> 32;
}

#endif
