/* What `spmv token` and `spmv dashboard` share. */
#ifndef SPMV_CLIENT_COMMAND_ADMIN_TOKEN_H
#define SPMV_CLIENT_COMMAND_ADMIN_TOKEN_H

#include "client/command/cli/command.h"
#include "client/command/transport/remote.h"

option_taker take_lifetime; /* int64_t: seconds, from a duration such as 30d */

/* A lifetime of 0 is for ever. Returns the daemon's answer, or NULL. */
json_t *token_create(const char *label, int64_t lifetime_seconds, bool unprivileged, struct error *error);

#endif
