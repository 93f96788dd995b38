/* Decimal digits. A run of them is scanned eight at a time, and without a branch for each. */
#ifndef SPMV_PROFILER_TEXT_DIGITS_H
#define SPMV_PROFILER_TEXT_DIGITS_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define DIGITS "0123456789"

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* How far digits_scan may look beyond the end of the run. */
enum { DIGITS_OVERREAD_BYTES = 8 };

/* One digit a byte, the first in the lowest. Each step joins neighbours: to 2 digits, then 4, then 8. */
static inline uint64_t digits_join(uint64_t digits)
{
    digits = (digits * (10 << 8 | 1) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    digits = (digits * (100 << 16 | 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return digits * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Appends the digits at `at` to *number, modulo 2^64, and returns their end. */
static inline const char *digits_scan(const char *at, uint64_t *number)
{
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    for (;; at += 8) {
        uint64_t digits;
        memcpy(&digits, at, sizeof digits);
        digits = le64toh(digits) ^ '0' * each_byte;
        uint64_t above_nine = (digits | (digits + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
        if (above_nine) {
            int count = __builtin_ctzll(above_nine) / 8;
            *number = *number * scales[count] + digits_join(digits << 8 << (56 - 8 * count));
            return at + count;
        }
        *number = *number * 100000000 + digits_join(digits);
    }
}

#endif
