/* --machine and --set: which machine a subcommand is to answer for. */
#ifndef SPMV_CLIENT_COMMAND_MACHINE_CHOICE_H
#define SPMV_CLIENT_COMMAND_MACHINE_CHOICE_H

#include "client/command/cli/command.h"
#include "profiler/machine/twin/what_if.h"

struct machine_choice {
    const char *name; /* or a file's path; NULL for this host */
    char changes[TWIN_CHANGES_BYTES];
};

option_taker take_change;

/* Two entries of OPTIONS(...), for the struct machine_choice at `place` in the subcommand's settings. */
#define MACHINE_OPTIONS(place)                                                                               \
    OWN("machine", "NAME|FILE", "a twin that 'spmv machine list' shows, or a JSON file", take_text,          \
        (place) + offsetof(struct machine_choice, name)),                                                    \
        OWN("set", "KEY=VALUE", "change the machine, as in llc=96MiB; may be repeated", take_change,         \
            (place) + offsetof(struct machine_choice, changes))

/* For a subcommand's more_help: the keys of --set. */
void machine_choice_help(void);

/* The twin from the file, the daemon or the shipped examples, after twin_change. With no daemon, this host
 * has typical speeds. `threads` is what --threads says, or 0. Free the twin even after a failure. */
bool machine_choose(const struct machine_choice *choice, int threads, struct twin *twin, struct error *error);

/* Whether --machine names a file: it has a slash, or ends in .json. Accepts NULL. */
bool machine_is_file(const char *name);

/* A data sheet or a saved twin. Free the twin even after a failure. */
bool machine_read_file(const char *path, struct twin *twin, struct error *error);

/* The route of the twin of that name. */
struct phrase machine_target(const char *name);

#endif
