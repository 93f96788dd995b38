#include "daemon/listeners.h"

#include "daemon/caller.h"
#include "daemon/log.h"
#include "daemon/manager.h"
#include "daemon/unix_socket.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

bool listeners_inherit(struct listeners *listeners, struct error *error)
{
    *listeners = (struct listeners){.unix_socket = -1, .tcp = -1, .starting = -1};
    return manager_take_sockets(&listeners->unix_socket, &listeners->tcp, error);
}

static bool prepare_unix(const struct listeners *listeners, struct service *service, struct error *error)
{
    if (listeners->unix_socket < 0)
        return unix_socket_prepare(service->settings->socket_path, service->socket_path, error);
    struct sockaddr_un address = {0};
    socklen_t size = sizeof address;
    if (getsockname(listeners->unix_socket, (struct sockaddr *)&address, &size) != 0 || !address.sun_path[0])
        return FAIL(error, ERROR_INVALID, "the Unix socket from systemd must have a path");
    snprintf(service->socket_path, SOCKET_PATH_BYTES, "%.*s", SOCKET_PATH_BYTES - 1, address.sun_path);
    return true;
}

/* Judges by the socket itself, since an inherited one has passed no check of the settings. */
static bool describe_tcp(int listener, struct service *service, struct error *error)
{
    struct tcp_address address = {0};
    socklen_t size = sizeof address;
    if (getsockname(listener, &address.any, &size) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot tell the TCP address: %m");
    char text[ADDRESS_BYTES];
    tcp_spell(&address, text);
    service->beyond_loopback = !tcp_is_loopback(&address);
    snprintf(service->url, URL_BYTES, "%s://%s", service->tls.key ? "https" : "http", text);
    return !service->beyond_loopback || service->tls.key || FAIL(error, ERROR_INVALID, NEEDS_TLS, text);
}

/* Only an address that was asked for is worth failing over. */
static bool prepare_tcp(struct listeners *listeners, struct service *service, struct error *error)
{
    enum tcp_mode mode = service->settings->tcp_mode;
    if (listeners->tcp < 0 && mode != TCP_NONE)
        listeners->tcp = tcp_listen(service->settings->address, mode == TCP_DEFAULT, error);
    if (listeners->tcp >= 0)
        return describe_tcp(listeners->tcp, service, error);
    if (mode == TCP_DEFAULT)
        log_warning("%s; going on without TCP", error->message);
    return mode != TCP_NAMED;
}

/* Root too may have a daemon of its own, where only its own programs look. */
static bool is_personal(const char *socket_path)
{
    if (strcmp(socket_path, SYSTEM_SOCKET_PATH) == 0)
        return false;
    char paths[SOCKET_PATHS_MAX][SOCKET_PATH_BYTES];
    for (int i = socket_default_paths(paths); i-- > 0;)
        if (strcmp(socket_path, paths[i]) == 0)
            return true;
    return !daemon_has_system_user();
}

/* The daemon serves just as well without, so a failure is passed over. */
static void announce_start(struct listeners *listeners, const char *socket_path)
{
    char path[SOCKET_PATH_BYTES];
    snprintf(listeners->starting_path, sizeof listeners->starting_path, "%s" STARTING_ENDING, socket_path);
    if (unix_socket_prepare(listeners->starting_path, path, NULL))
        listeners->starting = unix_socket_listen(path, NULL);
}

static void end_start(struct listeners *listeners)
{
    if (listeners->starting < 0)
        return;
    unlink(listeners->starting_path);
    close(listeners->starting);
    listeners->starting = -1;
}

bool listeners_prepare(struct listeners *listeners, struct service *service, struct error *error)
{
    if (!prepare_unix(listeners, service, error))
        return false;
    service->is_personal = is_personal(service->socket_path);
    if (listeners->unix_socket < 0)
        announce_start(listeners, service->socket_path);
    return prepare_tcp(listeners, service, error);
}

static ino_t inode_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_ino : 0;
}

bool listeners_open(struct listeners *listeners, const struct service *service, struct error *error)
{
    if (listeners->unix_socket < 0) {
        if ((listeners->unix_socket = unix_socket_listen(service->socket_path, error)) < 0)
            return false;
        listeners->inode = inode_of(service->socket_path);
    }
    end_start(listeners);
    if (listeners->tcp >= 0)
        log_line("listening on %s", service->url);
    log_line("listening on %s", service->socket_path);
    return true;
}

/* The runtime folder goes at a logout, and the path may since have become a later daemon's. */
void listeners_withdraw(struct listeners *listeners, const struct service *service)
{
    if (listeners->inode && listeners->inode == inode_of(service->socket_path))
        unlink(service->socket_path);
    listeners->inode = 0;
}

void listeners_close(struct listeners *listeners)
{
    end_start(listeners);
    if (listeners->unix_socket >= 0)
        close(listeners->unix_socket);
    if (listeners->tcp >= 0)
        close(listeners->tcp);
}
