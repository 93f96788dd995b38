#include "daemon/process/manager.h"

#include <stdlib.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-non-const-parameter) */
bool manager_take_sockets(int *unix_listener, int *tcp_listener, struct error *error)
{
    (void)unix_listener, (void)tcp_listener;
    const char *heir = getenv("LISTEN_PID");
    return !heir || strtol(heir, NULL, 10) != getpid() ||
           FAIL(error, ERROR_NOT_APPLICABLE,
                "this spmvd was built without libsystemd, so it cannot be started by a socket unit");
}

void manager_notify(const char *format, ...)
{
    (void)format;
}

double manager_watchdog_seconds(void)
{
    return 0;
}
