#include "daemon/http/sockets/sockets.h"

#include "daemon/process/log.h"
#include "daemon/process/manager.h"
#include "daemon/process/users.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

bool sockets_inherit(struct sockets *sockets, struct error *error)
{
    *sockets = (struct sockets){.unix_socket = -1, .tcp = -1, .starting = -1};
    return manager_take_sockets(&sockets->unix_socket, &sockets->tcp, error);
}

static bool prepare_unix(struct sockets *sockets, const struct settings *settings, struct error *error)
{
    if (sockets->unix_socket < 0)
        return unix_socket_prepare(settings->socket_path, sockets->socket_path, error);
    struct sockaddr_un address = {0};
    socklen_t size = sizeof address;
    if (getsockname(sockets->unix_socket, (struct sockaddr *)&address, &size) != 0 || !address.sun_path[0])
        return FAIL(error, ERROR_INVALID, "the Unix socket from systemd must have a path");
    snprintf(sockets->socket_path, SOCKET_PATH_BYTES, "%.*s", SOCKET_PATH_BYTES - 1, address.sun_path);
    return true;
}

/* Judges by the socket itself, since an inherited one has passed no check of the settings. */
static bool describe_tcp(struct sockets *sockets, struct error *error)
{
    struct tcp_address address = {0};
    socklen_t size = sizeof address;
    if (getsockname(sockets->tcp, &address.any, &size) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot tell the TCP address: %m");
    char text[ADDRESS_BYTES];
    tcp_spell(&address, text);
    sockets->beyond_loopback = !tcp_is_loopback(&address);
    snprintf(sockets->url, URL_BYTES, "%s://%s", sockets->tls.key ? "https" : "http", text);
    return !sockets->beyond_loopback || sockets->tls.key || FAIL(error, ERROR_INVALID, NEEDS_TLS, text);
}

/* Only an address that was asked for is worth failing over. */
static bool prepare_tcp(struct sockets *sockets, const struct settings *settings, struct error *error)
{
    enum tcp_mode mode = settings->tcp_mode;
    if (sockets->tcp < 0 && mode != TCP_NONE)
        sockets->tcp = tcp_listen(settings->address, mode == TCP_DEFAULT, error);
    if (sockets->tcp >= 0)
        return describe_tcp(sockets, error);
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
static void announce_start(struct sockets *sockets)
{
    char path[SOCKET_PATH_BYTES];
    snprintf(sockets->starting_path, sizeof sockets->starting_path, "%s" STARTING_ENDING,
             sockets->socket_path);
    if (unix_socket_prepare(sockets->starting_path, path, NULL))
        sockets->starting = unix_socket_listen(path, NULL);
}

static void end_start(struct sockets *sockets)
{
    if (sockets->starting < 0)
        return;
    unlink(sockets->starting_path);
    close(sockets->starting);
    sockets->starting = -1;
}

bool sockets_prepare(struct sockets *sockets, const struct settings *settings, struct error *error)
{
    if (!tls_load(&sockets->tls, settings->tls_certificate, settings->tls_key, error) ||
        !prepare_unix(sockets, settings, error))
        return false;
    sockets->is_personal = is_personal(sockets->socket_path);
    if (sockets->unix_socket < 0)
        announce_start(sockets);
    return prepare_tcp(sockets, settings, error);
}

static ino_t inode_of(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_ino : 0;
}

bool sockets_open(struct sockets *sockets, struct error *error)
{
    if (sockets->unix_socket < 0) {
        if ((sockets->unix_socket = unix_socket_listen(sockets->socket_path, error)) < 0)
            return false;
        sockets->inode = inode_of(sockets->socket_path);
    }
    end_start(sockets);
    if (sockets->tcp >= 0)
        log_line("listening on %s", sockets->url);
    log_line("listening on %s", sockets->socket_path);
    return true;
}

/* The runtime folder goes at a logout, and the path may since have become a later daemon's. */
void sockets_withdraw(struct sockets *sockets)
{
    if (sockets->inode && sockets->inode == inode_of(sockets->socket_path))
        unlink(sockets->socket_path);
    sockets->inode = 0;
}

void sockets_close(struct sockets *sockets)
{
    end_start(sockets);
    if (sockets->unix_socket >= 0)
        close(sockets->unix_socket);
    if (sockets->tcp >= 0)
        close(sockets->tcp);
    tls_free(&sockets->tls);
}
