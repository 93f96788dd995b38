/* Hands a training's files to the daemon. */
#ifndef SPMV_CLIENT_COMMAND_LEARN_TRAIN_UPLOAD_H
#define SPMV_CLIENT_COMMAND_LEARN_TRAIN_UPLOAD_H

#include "client/command/cli/command.h"
#include "client/command/transport/remote.h"

/* Uploads the operands, with the readers' options that were given, and any `prior` model.
 * Returns an array of their ids. If one is refused, those before it are withdrawn. */
json_t *uploads_send(const struct invocation *invocation, const char *prior, struct error *error);

/* For uploads that no job has claimed. Accepts NULL. */
void uploads_withdraw(const json_t *ids);

#endif
