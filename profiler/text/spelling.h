/* Numbers as text, whatever the locale. Each function writes at `at`, without a terminator, and returns the
 * end. */
#ifndef SPMV_PROFILER_TEXT_SPELLING_H
#define SPMV_PROFILER_TEXT_SPELLING_H

#include <stdint.h>

/* The most that each writes. */
enum { COUNT_TEXT_BYTES = 20, REAL_TEXT_BYTES = 24 };

char *put_count(char *at, uint64_t count);

/* The fewest digits that read back as the same double: 0.1, 1200, -0, 1e-20, inf, nan. */
char *put_real(char *at, double value);

/* The same digits, padded for Fortran: 1.0000000000000000E-01, Inf, NaN. */
char *put_fortran_real(char *at, double value);

#endif
