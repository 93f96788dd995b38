/* The Unix socket, from choosing its path to listening there. */
#include "daemon/http/sockets/sockets.h"

#include "daemon/process/folders.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un address_of(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    return address;
}

static bool make_folder(const char *path, bool is_default, struct error *error)
{
    struct sockaddr_un copy = address_of(path);
    const char *folder = dirname(copy.sun_path);
    if (!folder_create(folder, strcmp(path, SYSTEM_SOCKET_PATH) == 0 ? 0755 : 0700, error))
        return false;
    if (is_default && !folder_is_own(folder))
        return FAIL(error, ERROR_SYSTEM, "%s is not a folder of this user's; name a path with --socket",
                    folder);
    return true;
}

static bool vacate(const char *path, struct error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || FAIL(error, ERROR_SYSTEM, "cannot use %s: %m", path);
    if (!S_ISSOCK(status.st_mode))
        return FAIL(error, ERROR_SYSTEM, "%s exists and is not a socket", path);

    int caller = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (caller < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot create a socket: %m");
    struct sockaddr_un address = address_of(path);
    int outcome = connect(caller, (struct sockaddr *)&address, sizeof address) == 0 ? 0 : errno;
    close(caller);
    if (outcome == 0 || outcome == EAGAIN)
        return FAIL(error, ERROR_SYSTEM, "another daemon is already listening on %s", path);
    if (outcome != ECONNREFUSED)
        return FAIL(error, ERROR_SYSTEM, "cannot tell whether %s is in use: %s", path, strerror(outcome));
    return unlink(path) == 0 || FAIL(error, ERROR_SYSTEM, "cannot clear the stale socket %s: %m", path);
}

bool unix_socket_prepare(const char *named, char path[SOCKET_PATH_BYTES], struct error *error)
{
    char defaults[SOCKET_PATHS_MAX][SOCKET_PATH_BYTES];
    if (!*named)
        socket_default_paths(defaults);
    if (snprintf(path, SOCKET_PATH_BYTES, "%s", *named ? named : defaults[0]) >= SOCKET_PATH_BYTES)
        return FAIL(error, ERROR_INVALID, "a socket's path can have at most %d bytes: %s",
                    SOCKET_PATH_BYTES - 1, named);
    return make_folder(path, !*named, error) && vacate(path, error);
}

int unix_socket_listen(const char *path, struct error *error)
{
    struct sockaddr_un address = address_of(path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    /* Through the umask, because chmod would follow a link put in the socket's place. */
    mode_t mask = umask(0111);
    bool bound = listener >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0;
    umask(mask);
    if (bound && listen(listener, SOMAXCONN) == 0)
        return listener;
    if (errno == EADDRINUSE)
        error_set(error, ERROR_SYSTEM, "another daemon is already listening on %s", path);
    else
        error_set(error, ERROR_SYSTEM, "cannot listen on %s: %m", path);
    if (listener >= 0)
        close(listener);
    return -1;
}
