/* The parts of `spmv train`: handing its files to the daemon, and showing its job. */
#ifndef SPMV_CLIENT_COMMAND_LEARN_TRAIN_TRAIN_H
#define SPMV_CLIENT_COMMAND_LEARN_TRAIN_TRAIN_H

#include "client/command/cli/command.h"
#include "client/command/transport/job_watch.h"
#include "client/command/transport/remote.h"

/* Uploads the operands, with the readers' options that were given, and any `prior` model.
 * Returns an array of their ids. If one is refused, those before it are withdrawn. */
json_t *uploads_send(const struct invocation *invocation, const char *prior, struct error *error);

/* For uploads that no job has claimed. Accepts NULL. */
void uploads_withdraw(const json_t *ids);

/* What is shown of a training job while it runs, and once it has ended. */
extern const struct job_watcher training_watcher;
void job_print(const json_t *job);

/* Fails, saying why, unless the job is done and no kernel gave a wrong result. */
bool job_check_outcome(const json_t *job, struct error *error);

#endif
