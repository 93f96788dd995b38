/* Counts, sizes and durations as people write them: 400, 8GiB, 15min. */
#ifndef SPMV_PROFILER_TEXT_UNITS_H
#define SPMV_PROFILER_TEXT_UNITS_H

#include "kernels/base/error.h"

#include <stdint.h>

struct unit {
    const char *name; /* NULL ends a list */
    double size;
};

/* The unit that `text` names, between any blanks, or NULL. */
const struct unit *unit_find(const struct unit *units, const char *text, bool any_case);

enum units { UNITS_COUNT, UNITS_BYTES, UNITS_SECONDS };

struct units_text {
    char text[32];
};

/* A number without a unit is in bytes or seconds. The error starts with "must", to follow a name. */
bool units_parse(const char *text, enum units measure, int64_t least, int64_t most, int64_t *amount,
                 struct error *error);

/* In the largest unit that is exact, so that it reads back the same. */
struct units_text units_spell(int64_t amount, enum units measure);

#endif
