/* From the flags and the file to the settings in force. */
#ifndef SPMV_DAEMON_CONFIG_LOAD_H
#define SPMV_DAEMON_CONFIG_LOAD_H

#include "daemon/config/table.h"

enum { EXIT_USAGE = 2 };

/* What the command line asks for besides settings. */
enum action { ACTION_SERVE, ACTION_CHECK, ACTION_HELP, ACTION_VERSION, ACTION_OPENAPI };

/* The defaults, the file over them, and the flags over that. Returns an exit status, which for a fault in the
 * flags is EXIT_USAGE. */
int settings_load(struct settings *settings, char **argv, enum action *action, struct error *error);

/* Gives `running` what can change of `fresh`, and logs each difference. */
void settings_adopt(struct settings *running, const struct settings *fresh);

/* Reads the contents of a file over `settings`, asking nothing of the system. An error starts with `name` and
 * the line. */
bool settings_read_text(struct settings *settings, const char *text, size_t bytes, const char *name,
                        struct error *error);

bool settings_read_file(struct settings *settings, const char *path, struct error *error);

#endif
