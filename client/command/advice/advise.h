/* The forms of `spmv advise` that have files of their own. */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_ADVISE_H
#define SPMV_CLIENT_COMMAND_ADVICE_ADVISE_H

#include "client/command/cli/command.h"

/* With --ranks. */
bool advise_ranks(const struct invocation *invocation, struct error *error);

/* With --machine all: reads the matrix, and prints the daemon's machines from the fastest to the slowest. */
bool ranking_run(const struct invocation *invocation, struct error *error);

#endif
