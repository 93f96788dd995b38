/* The JSON form of advice: the answer of POST /v1/recommend. */
#ifndef SPMV_PROFILER_JSON_ADVICE_H
#define SPMV_PROFILER_JSON_ADVICE_H

#include "profiler/core/cost/advice.h"

#include <jansson.h>

enum { ALTERNATIVES_DEFAULT = 5, ALTERNATIVES_MAX = CHOICES_MAX - 1 };

/* Lists at most `alternatives` choices after the recommendation; if `brief`, without the words that a planner
 * would not read. */
json_t *advice_to_json(const struct request *request, const struct advice *advice, const char *machine_name,
                       int alternatives, bool brief);

/* Trusts nothing: a number out of range, or more threads than the request allows, refuses the whole answer.
 * Kernels that this release does not know are skipped, and at least one must remain. */
bool advice_from_json(const json_t *json, const struct request *request, struct advice *advice,
                      struct error *error);

#endif
