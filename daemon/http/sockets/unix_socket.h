/* The Unix socket, from choosing its path to removing it. */
#ifndef SPMV_DAEMON_HTTP_SOCKETS_UNIX_SOCKET_H
#define SPMV_DAEMON_HTTP_SOCKETS_UNIX_SOCKET_H

#include "kernels/base/error.h"
#include "profiler/json/socket_path.h"

/* Settles on `named` or the default and creates its folder. Clears a stale socket; fails if a daemon listens
 * there, or if something else has the name. */
bool unix_socket_prepare(const char *named, char path[SOCKET_PATH_BYTES], struct error *error);

/* Returns a listening socket, or -1. Whoever can reach its folder may connect. */
int unix_socket_listen(const char *path, struct error *error);

#endif
