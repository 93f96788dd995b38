/* The whole machine's load, from files that anyone may read. */
#ifndef SPMV_PROFILER_MACHINE_MONITOR_SAMPLER_H
#define SPMV_PROFILER_MACHINE_MONITOR_SAMPLER_H

#include "profiler/core/host/load.h"
#include "profiler/machine/counters/energy.h"

enum {
    LOAD_UNKNOWN = UINT8_MAX,
    /* Power that is followed closely can give away what another program computes. */
    COARSE_POWER_SECONDS = 10,
};

struct node_memory {
    int64_t node, used_bytes, total_bytes;
};

struct load_sample {
    int64_t time_ms; /* of its end, since 1970 */
    double seconds;
    double watts;        /* or NaN */
    double coarse_watts; /* whole, over the last full COARSE_POWER_SECONDS; or NaN */
    int cpu_count, node_count;
    uint8_t *load_percent;   /* by the system's number for the CPU; LOAD_UNKNOWN if it is offline */
    uint16_t *frequency_mhz; /* likewise; 0 if it is not known */
    struct node_memory nodes[];
};

/* Zeroed, and one block to free. NULL for lack of memory. */
struct load_sample *load_sample_new(int cpu_count, int node_count);

enum gauge { GAUGE_LOAD, GAUGE_FREQUENCY, GAUGE_MEMORY, GAUGE_POWER, GAUGE_COUNT };

struct cpu_times {
    int count;
    struct cpu_ticks *cpus; /* zero for one that is offline */
};

struct energy_mark {
    double seconds, joules;
};

struct sampler {
    const char *reasons[GAUGE_COUNT]; /* why the latest sample lacks each, or NULL; constants */
    struct cpu_times times;
    struct energy_meter meter;
    struct energy_mark latest, coarse_start;
    double coarse_watts;
};

/* Times are those of a monotonic clock, in seconds. */
void sampler_open(struct sampler *sampler, double now);

/* All since the last one, or since it was opened. NULL for lack of memory. */
struct load_sample *sampler_take(struct sampler *sampler, double now, int64_t time_ms);

void sampler_close(struct sampler *sampler);

#endif
