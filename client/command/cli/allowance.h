/* Keeps the command within the memory that is free to it, whatever allocates. */
#ifndef SPMV_CLIENT_COMMAND_CLI_ALLOWANCE_H
#define SPMV_CLIENT_COMMAND_CLI_ALLOWANCE_H

#include "client/command/cli/command.h"

/* From here on, an allocation beyond what is free fails. `a` is the matrix that the memory is for, or NULL.
 */
void allowance_impose(const struct invocation *invocation, const struct csr *a);

/* For the readers, which keep to a limit of their own. */
void allowance_lift(void);

/* To a lack of memory, adds the size of the matrix. */
void allowance_blame(struct error *error);

#endif
