/* The JSON form of measured timings: the body of POST /v1/timings. */
#ifndef SPMV_PROFILER_JSON_TIMINGS_H
#define SPMV_PROFILER_JSON_TIMINGS_H

#include "profiler/core/cost/advice.h"

#include <jansson.h>

/* Bounds on what is believed, which keep sums and ratios of these numbers finite. */
#define SECONDS_MIN 1e-12
#define SECONDS_MAX 1e12
#define EXTRA_BYTES_MAX (INT64_C(1) << 60)

json_t *kernel_to_json(const struct variant *variant);

/* False unless this release spells the kernel just so. */
bool kernel_from_name(const char *name, struct variant *variant);

/* The request that they answer, with a "timings" array. */
json_t *timings_to_json(const struct request *request, const struct timing *timings, int count);

/* Sets `known` to whether this release has the kernel. */
bool timing_from_json(const json_t *json, const struct request *request, struct timing *timing, bool *known,
                      struct error *error);

/* Reads the array alone, skipping kernels that this release does not know. */
bool timings_from_json(const json_t *json, const struct request *request, struct timing timings[TIMINGS_MAX],
                       int *count, struct error *error);

#endif
