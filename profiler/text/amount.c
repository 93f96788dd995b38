#include "profiler/text/amount.h"

#include "profiler/text/number.h"
#include "profiler/text/units.h"

#include <stdio.h>
#include <string.h>

/* Each list starts with those to spell by, in rising order. Makers mean powers of two by a memory's KB, MB
 * and GB, and powers of ten by GB/s. Case counts, since Gb/s is an eighth of GB/s. */
static const struct unit no_units[] = {{"", 1}, {0}}, factors[] = {{"x", 1}, {0}};
static const struct unit sizes[] = {{"B", 1},        {"KiB", 0x1p10},
                                    {"MiB", 0x1p20}, {"GiB", 0x1p30},
                                    {"TiB", 0x1p40}, {"K", 0x1p10},
                                    {"kB", 0x1p10},  {"KB", 0x1p10},
                                    {"M", 0x1p20},   {"MB", 0x1p20},
                                    {"G", 0x1p30},   {"GB", 0x1p30},
                                    {"TB", 0x1p40},  {0}};
static const struct unit bandwidths[] = {
    {"B/s", 1},        {"MB/s", 1e6},     {"GB/s", 1e9},     {"TB/s", 1e12},
    {"MiB/s", 0x1p20}, {"GiB/s", 0x1p30}, {"TiB/s", 0x1p40}, {0}};
static const struct unit latencies[] = {{"ns", 1e-9},  {"us", 1e-6},      {"ms", 1e-3}, {"s", 1},
                                        {"ps", 1e-12}, {"\u00b5s", 1e-6}, {0}};
static const struct unit frequencies[] = {{"Hz", 1}, {"MHz", 1e6}, {"GHz", 1e9}, {0}};
static const struct unit rates[] = {{"flop/s", 1},
                                    {"Mflop/s", 1e6},
                                    {"Gflop/s", 1e9},
                                    {"Tflop/s", 1e12},
                                    {"Gflops", 1e9},
                                    {"GFLOPS", 1e9},
                                    {"GFLOP/s", 1e9},
                                    {"Tflops", 1e12},
                                    {"TFLOPS", 1e12},
                                    {"TFLOP/s", 1e12},
                                    {0}};
static const struct unit powers[] = {{"W", 1}, {"kW", 1e3}, {0}};

static const struct {
    const char *expected;
    const struct unit *units;
    double least, most;
    bool whole;
} measures[] = {
    [MEASURE_COUNT] = {"a whole number", no_units, 1, 4096, true},
    [MEASURE_SIZE] = {"a size, such as 96MiB", sizes, 0x1p10, 0x1p50, false},
    [MEASURE_LINE] = {"a size, such as 64B", sizes, 8, 4096, true},
    [MEASURE_BANDWIDTH] = {"a bandwidth, such as 200GB/s", bandwidths, 1e6, 1e15, false},
    [MEASURE_LATENCY] = {"a time, such as 80ns", latencies, 1e-11, 1e-3, false},
    [MEASURE_FREQUENCY] = {"a frequency, such as 2.4GHz", frequencies, 1e7, 1e11, false},
    [MEASURE_ARITHMETIC] = {"a rate, such as 128Gflop/s", rates, 1e6, 1e18, false},
    [MEASURE_POWER] = {"a power, such as 160W", powers, 0.01, 1e7, false},
    [MEASURE_LINK_BANDWIDTH] = {"a bandwidth, such as 25GB/s", bandwidths, 1e3, 1e15, false},
    [MEASURE_LINK_LATENCY] = {"a time, such as 1.5us", latencies, 1e-9, 0.1, false},
};

struct amount_text amount_spell(double value, enum measure measure)
{
    const struct unit *unit = measures[measure].units;
    while (unit[1].name && unit[1].size > unit->size && value >= unit[1].size)
        unit++;
    struct amount_text spelled;
    snprintf(spelled.text, sizeof spelled.text, "%.4g%s%s", value / unit->size, *unit->name ? " " : "",
             unit->name);
    return spelled;
}

bool amount_check(double value, enum measure measure, struct error *error)
{
    double least = measures[measure].least, most = measures[measure].most;
    return (value >= least && value <= most && (!measures[measure].whole || value == trunc(value))) ||
           FAIL(error, ERROR_INVALID, "must be %s, from %s to %s, not %s", measures[measure].expected,
                amount_spell(least, measure).text, amount_spell(most, measure).text,
                amount_spell(value, measure).text);
}

/* 522.5 * 1e-9 is not 522.5e-9, so a decimal unit moves the exponent instead. A binary one scales exactly. */
static double in_unit(const char *number, size_t length, const struct unit *unit)
{
    bool binary = unit->size == exp2(logb(unit->size));
    double value = INFINITY; /* stays if it is too large */
    number_parse_shifted(number, length, binary ? 0 : (int)lround(log10(unit->size)), &value);
    return binary ? value * unit->size : value;
}

bool amount_parse(const char *text, enum measure measure, struct amount *amount, struct error *error)
{
    const char *number = text + strspn(text, " ");
    *amount = (struct amount){.estimated = *number == '~'};
    number += amount->estimated + strspn(number + amount->estimated, " ");
    /* A sign belongs only to an exponent: number_parse would take the range 2.0-3 for Fortran's 2.0e-3. */
    size_t length = strspn(number, "0123456789.");
    if (number[length] == 'e' || number[length] == 'E')
        length += 1 + strspn(number + length + 1, "0123456789+-");
    amount->value = number_plain(number, length);
    const char *suffix = number + length + strspn(number + length, " ");
    if (amount->value > 0) {
        amount->factor = unit_find(factors, suffix, false);
        if (amount->factor)
            return true;
        const struct unit *unit = unit_find(*suffix ? measures[measure].units : no_units, suffix, false);
        if (unit) {
            amount->value = in_unit(number, length, unit);
            return amount_check(amount->value, measure, error);
        }
    }
    return FAIL(error, ERROR_INVALID, "must be %s, not '%.40s'%s", measures[measure].expected, text,
                *suffix == ',' ? "; write decimals with a point, and do not group thousands" : "");
}
