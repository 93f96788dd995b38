/* How a solve ended, for people and as JSON. */
#ifndef SPMV_CLIENT_COMMAND_MATRIX_SOLVE_VERDICT_H
#define SPMV_CLIENT_COMMAND_MATRIX_SOLVE_VERDICT_H

#include "client/command/cli/output.h"
#include "client/solvers/solve.h"

struct phrase spell_verdict(const struct solve_settings *settings, const struct solve_report *report);

/* NULL for lack of memory. */
json_t *verdict_to_json(const struct solve_settings *settings, const struct solve_report *report);

#endif
