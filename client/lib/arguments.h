/* Checks the public options and the environment, and translates them for the planner. */
#ifndef SPMV_CLIENT_LIB_ARGUMENTS_H
#define SPMV_CLIENT_LIB_ARGUMENTS_H

#include "profiler/core/plan/operator.h"

#include <spmvclient.h>

/* `given` may be NULL. */
bool read_options_argument(const spmv_options *given, struct operator_options *options, struct error *error);

/* Whether an environment variable is set to something other than "" or "0". */
bool environment_flag(const char *name);

#endif
