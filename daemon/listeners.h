/* The two listening sockets, each inherited from systemd or the daemon's own. */
#ifndef SPMV_DAEMON_LISTENERS_H
#define SPMV_DAEMON_LISTENERS_H

#include "daemon/service.h"

struct listeners {
    int unix_socket, tcp; /* -1 for none */
    ino_t inode;          /* of the socket's file while it is the daemon's to remove, and else 0 */
    int starting;         /* see STARTING_ENDING; -1 for none */
    char starting_path[SOCKET_PATH_BYTES + sizeof STARTING_ENDING];
};

/* Before the process opens any file or starts a worker. */
bool listeners_inherit(struct listeners *listeners, struct error *error);

/* Does whatever can be refused, and fills in the service's addresses. */
bool listeners_prepare(struct listeners *listeners, struct service *service, struct error *error);

/* Makes the Unix socket appear, unless it was inherited. */
bool listeners_open(struct listeners *listeners, const struct service *service, struct error *error);

/* Makes it disappear again, so that programs stop asking. */
void listeners_withdraw(struct listeners *listeners, const struct service *service);

void listeners_close(struct listeners *listeners);

#endif
