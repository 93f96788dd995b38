/* Twins to test on. Each of these fails the test unless all goes well. */
#ifndef SPMV_TESTS_TWIN_TWINS_H
#define SPMV_TESTS_TWIN_TWINS_H

#include "kernels/base/numbers.h"
#include "profiler/machine/twin/sheet.h"
#include "profiler/machine/twin/what_if.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define HYBRID "tests/twin/topologies/hybrid.xml"
#define DEVICES "tests/twin/topologies/devices.xml"
#define TWO_SOCKETS "pack:2 numa:1 l3:2(size=32000000) l2:4(size=1000000) l1d:1(size=48000) core:1 pu:2"
#define LARGE "pack:2 numa:4 l3:2(size=32000000) l2:8(size=1000000) l1d:1(size=32000) core:1 pu:2"

void load_topology(struct twin *twin, const char *source);
void load_example(struct twin *twin, const char *name);
void load_text(struct twin *twin, const char *text);

/* To one part in a billion. */
void assert_close(double found, double expected);

void assert_mentions(const char *text, const char *part);

/* What twin_to_json writes reads back as the same. */
void assert_round_trip(const struct twin *twin);

#endif
