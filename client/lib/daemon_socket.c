#include "client/lib/daemon_socket.h"

#include "profiler/core/measure/timing.h"

#include <errno.h>
#include <linux/sockios.h>
#include <math.h>
#include <poll.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SERVICE_USER "spmvd"

/* Reads the local file, because getpwnam may wait for a directory server long past any deadline. */
static bool is_service_user(uid_t user)
{
    FILE *file = fopen("/etc/passwd", "re");
    if (!file)
        return false;
    struct passwd entry, *result = NULL;
    char strings[2048];
    bool found = false;
    while (!found && fgetpwent_r(file, &entry, strings, sizeof strings, &result) == 0)
        found = entry.pw_uid == user && strcmp(entry.pw_name, SERVICE_USER) == 0;
    fclose(file);
    return found;
}

static bool check_peer(int connection, const char *path, struct error *error)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot tell who listens on %s: %m", path);
    if (peer.uid != 0 && peer.uid != geteuid() && !is_service_user(peer.uid))
        return FAIL(error, ERROR_SYSTEM, "%s belongs to user %u, who is not root, " SERVICE_USER " or you",
                    path, (unsigned)peer.uid);
    return true;
}

static bool connect_by(int connection, const char *path, double deadline, struct error *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    /* With its backlog full, a Unix socket gives EAGAIN and nothing to poll for: pause and try again. */
    enum { RETRY_MILLISECONDS = 2 };
    while (connect(connection, (struct sockaddr *)&address, sizeof address) != 0) {
        if (errno != EAGAIN && errno != EINTR)
            return FAIL(error, ERROR_SYSTEM, "cannot connect to %s: %m", path);
        if (clock_seconds() >= deadline)
            return FAIL(error, ERROR_SYSTEM, "the daemon at %s did not accept a connection in time", path);
        poll(NULL, 0, RETRY_MILLISECONDS);
    }
    return true;
}

int daemon_socket_connect(const char *path, double deadline, struct error *error)
{
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connection < 0) {
        error_set(error, ERROR_SYSTEM, "cannot create a socket: %m");
        return -1;
    }
    if (connect_by(connection, path, deadline, error) && check_peer(connection, path, error))
        return connection;
    close(connection);
    return -1;
}

/* What is ready counts even after the deadline, which may have passed while this process had no CPU. */
bool daemon_socket_wait(int connection, short event, double deadline, struct error *error)
{
    for (;;) {
        double left_seconds = fmax(0, deadline - clock_seconds());
        struct pollfd watched = {.fd = connection, .events = event};
        int ready = poll(&watched, 1, (int)ceil(1e3 * fmin(left_seconds, 60)));
        if (ready > 0)
            return true;
        if (ready < 0 && errno != EINTR)
            return FAIL(error, ERROR_SYSTEM, "cannot wait for the daemon: %m");
        if (left_seconds == 0)
            return FAIL(error, ERROR_SYSTEM, "the daemon did not answer in time");
    }
}

static bool has_read_all(int connection)
{
    int unread_bytes = 0;
    return ioctl(connection, SIOCOUTQ, &unread_bytes) == 0 && unread_bytes == 0;
}

/* The file reads as "0.52 0.31 0.20 3/412 8831", where 3 threads want a CPU. */
static bool node_is_crowded(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/loadavg", "re");
    if (!file)
        return false;
    char *slash = fgets(line, sizeof line, file) ? strchr(line, '/') : NULL;
    fclose(file);
    const char *space = slash ? memrchr(line, ' ', (size_t)(slash - line)) : NULL;
    return space && strtol(space, NULL, 10) > sysconf(_SC_NPROCESSORS_ONLN);
}

bool daemon_socket_await(int connection, double step_seconds, double deadline)
{
    while (!daemon_socket_wait(connection, POLLIN, fmin(deadline, clock_seconds() + step_seconds), NULL))
        /* The crowd may have just thinned, and the daemon read the request, so that is looked at last. */
        if (clock_seconds() >= deadline || !(node_is_crowded() || has_read_all(connection)))
            return false;
    return true;
}

bool daemon_socket_send(int connection, const char *data, size_t bytes, double deadline, struct error *error)
{
    for (size_t done = 0; done < bytes;) {
        if (!daemon_socket_wait(connection, POLLOUT, deadline, error))
            return false;
        ssize_t sent = send(connection, data + done, bytes - done, MSG_NOSIGNAL);
        if (sent >= 0)
            done += (size_t)sent;
        else if (errno != EAGAIN && errno != EINTR)
            return FAIL(error, ERROR_SYSTEM, "cannot write to the daemon: %m");
    }
    return true;
}

size_t daemon_socket_receive(int connection, char *data, size_t capacity, double deadline,
                             struct error *error)
{
    while (daemon_socket_wait(connection, POLLIN, deadline, error)) {
        ssize_t received = recv(connection, data, capacity, 0);
        if (received > 0)
            return (size_t)received;
        if (received == 0 || (errno != EAGAIN && errno != EINTR)) {
            error_set(error, ERROR_SYSTEM, "the daemon hung up before the end of its answer");
            break;
        }
    }
    return 0;
}
