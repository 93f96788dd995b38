/* What is shown of a training job, and how it ended. */
#ifndef SPMV_CLIENT_COMMAND_LEARN_TRAIN_WATCH_H
#define SPMV_CLIENT_COMMAND_LEARN_TRAIN_WATCH_H

#include "client/command/transport/job_watch.h"

extern const struct job_watcher training_watcher;

void job_print(const json_t *job);

/* Fails, saying why, unless the job is done and no kernel gave a wrong result. */
bool job_check_outcome(const json_t *job, struct error *error);

#endif
