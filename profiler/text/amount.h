/* Numbers with units, as people write them in data sheets and after --set. */
#ifndef SPMV_PROFILER_TEXT_AMOUNT_H
#define SPMV_PROFILER_TEXT_AMOUNT_H

#include "kernels/base/error.h"

enum measure {
    MEASURE_COUNT,
    MEASURE_SIZE,
    MEASURE_LINE, /* a size, but a small one */
    MEASURE_BANDWIDTH,
    MEASURE_LATENCY,
    MEASURE_FREQUENCY,
    MEASURE_ARITHMETIC,
    MEASURE_POWER,
    MEASURE_LINK_BANDWIDTH, /* these two: of messages, which may be far slower than memory */
    MEASURE_LINK_LATENCY,
};

struct amount {
    double value;   /* in bytes, seconds, hertz and so on */
    bool estimated; /* written with a leading ~ */
    bool factor;    /* written as 2x */
};

/* An error continues a sentence that names the value: "must be a size, such as 96MiB, not '96 Mb'". */
bool amount_parse(const char *text, enum measure measure, struct amount *amount, struct error *error);

/* Refuses what no machine has, which is mostly a number that lacks its unit. */
bool amount_check(double value, enum measure measure, struct error *error);

struct amount_text {
    char text[40];
};

/* As in "96 MiB", to four digits. */
struct amount_text amount_spell(double value, enum measure measure);

#endif
