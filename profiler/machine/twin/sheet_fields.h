/* Reading the members of a data sheet's parts. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_SHEET_FIELDS_H
#define SPMV_PROFILER_MACHINE_TWIN_SHEET_FIELDS_H

#include "profiler/json/fields.h"
#include "profiler/machine/twin/quantity.h"
#include "profiler/text/amount.h"

/* A misspelt member would otherwise become an estimate. `known` has a space before and after each name. */
struct fields sheet_open_part(const json_t *json, const char *what, const char *known, struct error *error);

/* Stated, estimated, or absent if there is no such member. */
struct quantity sheet_amount(struct fields *fields, const char *name, enum measure measure);

/* Says which part an error is in. `place` counts from 1, and is 0 for a part that is not in an array. */
bool sheet_fail_in(const char *part, int place, struct error *error);

#endif
