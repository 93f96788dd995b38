/* --machine and --set: which machine a subcommand is to answer for. */
#ifndef SPMV_CLIENT_COMMAND_MACHINE_CHOICE_H
#define SPMV_CLIENT_COMMAND_MACHINE_CHOICE_H

#include "client/command/cli/command.h"
#include "profiler/machine/twin/what_if.h"

/* For a subcommand's more_help: the keys of --set. */
void machine_choice_help(void);

/* The twin from the file, the daemon or the shipped examples, after twin_change. With no daemon, this host
 * has typical speeds. `threads` is what --threads says, or 0. Free the twin even after a failure. */
bool machine_choose(const struct common_options *common, int threads, struct twin *twin, struct error *error);

/* Whether --machine names a file: it has a slash, or ends in .json. Accepts NULL. */
bool machine_is_file(const char *name);

/* A data sheet or a saved twin. Free the twin even after a failure. */
bool machine_read_file(const char *path, struct twin *twin, struct error *error);

/* The route of the twin of that name. */
struct phrase machine_target(const char *name);

#endif
