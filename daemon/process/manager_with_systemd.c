#include "daemon/process/manager.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <systemd/sd-daemon.h>

bool manager_take_sockets(int *unix_listener, int *tcp_listener, struct error *error)
{
    int count = sd_listen_fds(true);
    if (count < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot take the sockets from systemd: %s", strerror(-count));
    for (int given = SD_LISTEN_FDS_START; given < SD_LISTEN_FDS_START + count; given++) {
        int *place = sd_is_socket_unix(given, SOCK_STREAM, true, NULL, 0) > 0        ? unix_listener
                     : sd_is_socket_inet(given, AF_UNSPEC, SOCK_STREAM, true, 0) > 0 ? tcp_listener
                                                                                     : NULL;
        if (!place || *place >= 0)
            return FAIL(error, ERROR_INVALID,
                        "the socket unit may have one ListenStream that is a path and one that is a TCP "
                        "address, with Accept=no");
        *place = given;
    }
    return true;
}

void manager_notify(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    sd_notify(false, message);
}

double manager_watchdog_seconds(void)
{
    uint64_t microseconds = 0;
    return sd_watchdog_enabled(false, &microseconds) > 0 ? 1e-6 * (double)microseconds : 0;
}
