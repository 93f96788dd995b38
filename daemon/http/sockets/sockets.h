/* The two listening sockets, each inherited from systemd or the daemon's own. */
#ifndef SPMV_DAEMON_HTTP_SOCKETS_SOCKETS_H
#define SPMV_DAEMON_HTTP_SOCKETS_SOCKETS_H

#include "daemon/config/settings.h"
#include "kernels/base/error.h"
#include "profiler/json/socket_path.h"

/* The certificate and key with which TCP is served: PEM texts, or both NULL for plain HTTP. */
struct tls {
    char *certificate, *key;
};

/* Reads the two files and checks that they belong together. Empty paths mean plain HTTP. Call tls_free even
 * if it fails. */
bool tls_load(struct tls *tls, const char *certificate_path, const char *key_path, struct error *error);

void tls_free(struct tls *tls);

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

/* Settles the Unix socket's path on `named` or the default, and creates its folder. Clears a stale socket;
 * fails if a daemon listens there, or if something else has the name. */
bool unix_socket_prepare(const char *named, char path[SOCKET_PATH_BYTES], struct error *error);

/* Returns a listening socket, or -1. Whoever can reach its folder may connect. */
int unix_socket_listen(const char *path, struct error *error);

#endif
