/* Shows a page in the user's browser. */
#ifndef SPMV_CLIENT_COMMAND_CLI_BROWSER_H
#define SPMV_CLIENT_COMMAND_CLI_BROWSER_H

#include "kernels/base/error.h"

/* Whether the user sits at this machine's display, and has not come through ssh. */
bool browser_is_at_hand(void);

/* Any user can read a command line, so the browser gets a private file that leads on to the URL. */
bool browser_open(const char *url, struct error *error);

#endif
