/* What the daemon hears from systemd and tells it. Under any other parent, none of this does anything. */
#ifndef SPMV_DAEMON_PROCESS_MANAGER_H
#define SPMV_DAEMON_PROCESS_MANAGER_H

#include "kernels/base/error.h"

/* Takes the listening sockets that were handed over, at most one of each kind. Leaves the others alone. */
bool manager_take_sockets(int *unix_listener, int *tcp_listener, struct error *error);

/* Sends assignments of sd_notify(3), one a line. */
void manager_notify(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* After how long a silence the daemon will be killed, or 0. */
double manager_watchdog_seconds(void);

#endif
