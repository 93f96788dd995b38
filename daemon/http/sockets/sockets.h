/* The two listening sockets, each inherited from systemd or the daemon's own. */
#ifndef SPMV_DAEMON_HTTP_SOCKETS_SOCKETS_H
#define SPMV_DAEMON_HTTP_SOCKETS_SOCKETS_H

#include "daemon/config/settings.h"
#include "daemon/http/sockets/tls.h"
#include "profiler/json/socket_path.h"

struct sockets {
    int unix_socket, tcp; /* -1 for none */
    ino_t inode;          /* of the socket's file while it is the daemon's to remove, and else 0 */
    int starting;         /* see STARTING_ENDING; -1 for none */
    char starting_path[SOCKET_PATH_BYTES + sizeof STARTING_ENDING];

    char socket_path[SOCKET_PATH_BYTES];
    char url[URL_BYTES];  /* empty without TCP */
    bool beyond_loopback; /* other hosts can reach that address */
    bool is_personal;     /* a user's own daemon, and not the system's */
    struct tls tls;
};

/* Before the process opens any file or starts a worker. */
bool sockets_inherit(struct sockets *sockets, struct error *error);

/* Does whatever can be refused, and settles the addresses. */
bool sockets_prepare(struct sockets *sockets, const struct settings *settings, struct error *error);

/* Makes the Unix socket appear, unless it was inherited. */
bool sockets_open(struct sockets *sockets, struct error *error);

/* Makes it disappear again, so that programs stop asking. */
void sockets_withdraw(struct sockets *sockets);

void sockets_close(struct sockets *sockets);

#endif
