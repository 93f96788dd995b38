/* Whose socket is at the other end of a TCP connection within this host. */
#ifndef SPMV_DAEMON_HTTP_TCP_PEER_H
#define SPMV_DAEMON_HTTP_TCP_PEER_H

#include <stdbool.h>
#include <sys/types.h>

/* Asks the kernel, and never waits. False if it cannot say, or if that socket is elsewhere or closed. */
bool tcp_find_peer(int connection, uid_t *user);

#endif
