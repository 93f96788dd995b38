/* One run of a user's command, as it is reported and stored. */
#ifndef SPMV_PROFILER_MACHINE_MONITOR_OBSERVATION_H
#define SPMV_PROFILER_MACHINE_MONITOR_OBSERVATION_H

#include "kernels/base/error.h"
#include "profiler/machine/twin/quantity.h"

#include <stdint.h>

enum {
    OBSERVED_EVENTS_MAX = 32,
    INTERVALS_MAX = 256,
    EVENT_NAME_BYTES = 128,
    LABEL_BYTES = 128,
    COMMAND_BYTES = 2048,
    AFFINITY_BYTES = 256,
};

/* A total, and its part in each interval: NaN where that is not known. */
struct series {
    struct quantity total;
    double parts[INTERVALS_MAX];
};

struct observed_event {
    char name[EVENT_NAME_BYTES];
    double counted_share; /* of the time; less than 1 if it took turns */
    struct series counts;
};

struct observation {
    int64_t id; /* 0 unless it is stored */
    char label[LABEL_BYTES];
    char command[COMMAND_BYTES];
    char host[256];
    char affinity[AFFINITY_BYTES];
    char cpus[2048];
    int64_t started_at;
    int exit_status; /* as a shell gives it */
    int signal;      /* that ended it, or 0 */
    double seconds, user_seconds, system_seconds;
    int64_t peak_memory_bytes, context_switches;

    int interval_count;
    double interval_ends[INTERVALS_MAX]; /* in seconds from the start */
    struct series joules;
    int event_count;
    struct observed_event events[OBSERVED_EVENTS_MAX];
};

/* With a "timeline" if it has intervals. NULL for lack of memory. */
json_t *observation_to_json(const struct observation *observation);

/* Checks every member. Reasons are borrowed from `json`. */
bool observation_from_json(const json_t *json, struct observation *observation, struct error *error);

#endif
