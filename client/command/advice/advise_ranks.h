/* spmv advise --ranks */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_ADVISE_RANKS_H
#define SPMV_CLIENT_COMMAND_ADVICE_ADVISE_RANKS_H

#include "client/command/cli/command.h"

bool advise_ranks(const struct invocation *invocation, struct error *error);

#endif
