#include "profiler/text/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Amounts are spelt in the first unit that divides them, so what follows a unit of 1 is only read. */
static const struct unit count_units[] = {{"", 1}, {0}};
static const struct unit byte_units[] = {
    {"TiB", 0x1p40}, {"GiB", 0x1p30}, {"MiB", 0x1p20}, {"KiB", 0x1p10}, {"", 1},
    {"T", 0x1p40},   {"G", 0x1p30},   {"M", 0x1p20},   {"K", 0x1p10},   {"TB", 1e12},
    {"GB", 1e9},     {"MB", 1e6},     {"kB", 1e3},     {"B", 1},        {0}};
static const struct unit time_units[] = {{"d", 86400}, {"h", 3600}, {"min", 60},   {"s", 1},
                                         {"", 1},      {"m", 60},   {"w", 604800}, {0}};

static const struct {
    const struct unit *units;
    bool any_case; /* 1M is no duration: to some it is a month */
    const char *expected;
} measures[] = {
    [UNITS_COUNT] = {count_units, false, "a whole number"},
    [UNITS_BYTES] = {byte_units, true, "a size such as 512MiB or 8GiB"},
    [UNITS_SECONDS] = {time_units, false, "a duration such as 30s, 15min, 12h or 7d"},
};

const struct unit *unit_find(const struct unit *units, const char *text, bool any_case)
{
    text += strspn(text, " ");
    for (; units->name; units++) {
        size_t length = strlen(units->name);
        if ((any_case ? strncasecmp : strncmp)(text, units->name, length) == 0 &&
            !text[length + strspn(text + length, " ")])
            return units;
    }
    return NULL;
}

/* Sizes are exact up to 2^63, which a double would not be. The number is *digits / *scale. */
static const char *read_decimal(const char *text, __int128 *digits, int64_t *scale)
{
    enum { WHOLE_DIGITS_MAX = 19, DECIMALS_MAX = 6 };
    static const char numerals[] = "0123456789";
    size_t whole = strspn(text, numerals);
    size_t decimals = text[whole] == '.' ? strspn(text + whole + 1, numerals) : 0;
    if (whole == 0 || whole > WHOLE_DIGITS_MAX || decimals > DECIMALS_MAX)
        return NULL;
    const char *end = text + whole + (decimals ? decimals + 1 : 0);
    for (; text < end; text++)
        if (*text != '.')
            *digits = *digits * 10 + (*text - '0');
    while (decimals--)
        *scale *= 10;
    return end;
}

bool units_parse(const char *text, enum units measure, int64_t least, int64_t most, int64_t *amount,
                 struct error *error)
{
    __int128 digits = 0;
    int64_t scale = 1;
    const char *name = read_decimal(text, &digits, &scale);
    const struct unit *unit =
        name ? unit_find(measures[measure].units, name, measures[measure].any_case) : NULL;
    if (!unit || (unit->size == 1 && digits % scale != 0))
        return FAIL(error, ERROR_INVALID, "must be %s, not \"%.80s\"", measures[measure].expected, text);
    __int128 value = digits * (int64_t)unit->size / scale;
    if (value < least || value > most)
        return FAIL(error, ERROR_INVALID, "must be from %s to %s, not %.80s",
                    units_spell(least, measure).text, units_spell(most, measure).text, text);
    *amount = (int64_t)value;
    return true;
}

struct units_text units_spell(int64_t amount, enum units measure)
{
    const struct unit *unit = measures[measure].units;
    while (unit->size > 1 && (amount == 0 || amount % (int64_t)unit->size != 0))
        unit++;
    struct units_text spelt;
    snprintf(spelt.text, sizeof spelt.text, "%" PRId64 "%s", amount / (int64_t)unit->size, unit->name);
    return spelt;
}
