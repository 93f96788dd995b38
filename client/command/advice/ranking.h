/* spmv advise --machine all */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_RANKING_H
#define SPMV_CLIENT_COMMAND_ADVICE_RANKING_H

#include "client/command/cli/command.h"

/* Reads the matrix, and prints the daemon's machines from the fastest to the slowest. */
bool ranking_run(const struct invocation *invocation, struct error *error);

#endif
