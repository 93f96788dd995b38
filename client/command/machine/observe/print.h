/* Observed runs, for people. */
#ifndef SPMV_CLIENT_COMMAND_MACHINE_OBSERVE_PRINT_H
#define SPMV_CLIENT_COMMAND_MACHINE_OBSERVE_PRINT_H

#include "client/command/cli/output.h"
#include "profiler/machine/monitor/observation.h"

void write_observation(FILE *stream, const struct observation *observation);

/* What both runs have, side by side. */
void print_comparison(const struct observation *first, const struct observation *second);
json_t *comparison_to_json(const struct observation *first, const struct observation *second);

#endif
