/* The energy that the processors and their memory use, whoever's work it is. */
#ifndef SPMV_PROFILER_MACHINE_COUNTERS_ENERGY_H
#define SPMV_PROFILER_MACHINE_COUNTERS_ENERGY_H

#include "profiler/machine/twin/quantity.h"

#include <stdint.h>

enum {
    ENERGY_ZONES_MAX = 64,
    /* A counter can wrap around in a few minutes, and twice would go unnoticed. Read at least this often. */
    ENERGY_READ_SECONDS_MAX = 30,
};

struct energy_zone {
    int file;
    uint64_t last_microjoules;
    uint64_t range_microjoules; /* where it wraps around; 0 if it does not */
};

struct energy_meter {
    int zone_count; /* none of which covers another */
    struct energy_zone zones[ENERGY_ZONES_MAX];
    uint64_t used_microjoules;
    const char *reason; /* why there is no reading; a constant */
};

/* From RAPL through powercap, or else from hwmon. It cannot fail: without a source it reads as absent. */
void energy_meter_open(struct energy_meter *meter);

/* Joules since it was opened. The hardware updates about once a millisecond, so measure far longer. */
struct quantity energy_meter_read(struct energy_meter *meter);

void energy_meter_close(struct energy_meter *meter);

#endif
