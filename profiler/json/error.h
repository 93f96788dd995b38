/* What a program reads of an error, beside the words for people: "code", and "file" if they start with its
 * name. */
#ifndef SPMV_PROFILER_JSON_ERROR_H
#define SPMV_PROFILER_JSON_ERROR_H

#include "kernels/base/error.h"

#include <jansson.h>

/* Adds those members, and the message as "detail". Takes over the reference, as with_member does. */
json_t *with_error(json_t *json, const struct error *error);

/* `code` stands in for one that is missing or unknown. */
void error_from_json(const json_t *json, enum error_code code, struct error *error);

#endif
