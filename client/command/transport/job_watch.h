/* Follows a daemon's job of any kind. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_JOB_WATCH_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_JOB_WATCH_H

#include "client/command/cli/command.h"
#include "client/command/transport/remote.h"

/* What differs between the kinds. */
struct job_watcher {
    struct phrase (*detail)(const json_t *job); /* follows the phase; may be NULL */
    const char *afterwards;                     /* how to learn the outcome if the daemon is lost */
};

/* From now on Ctrl-C cancels the job that is followed, and a second one ends the command. */
void cancel_on_interrupt(void);

/* Replaces `job` with its latest state until it has ended, showing warnings and progress on standard error.
 */
bool job_follow(json_t **job, const struct job_watcher *watcher, bool quiet, struct error *error);

/* Replaces `job` with the answer to a request about it. `suffix` follows its path. */
bool job_request(json_t **job, const char *method, const char *suffix, struct error *error);

bool job_is(const json_t *job, const char *state);

/* Fails, saying why, unless the job is done. */
bool job_check_done(const json_t *job, const char *if_cancelled, struct error *error);

/* What was last shown of some long work. */
struct progress {
    struct phrase phase;
    int tenths;
};

void progress_show(struct progress *shown, const char *phase, double progress, const char *line);
void progress_erase(void);

struct phrase spell_duration(double seconds); /* 45 s, 4:30 min, 1:05 h */

#endif
