/* A connection to a trusted daemon. Every deadline is a time of clock_seconds. */
#ifndef SPMV_CLIENT_LIB_DAEMON_SOCKET_H
#define SPMV_CLIENT_LIB_DAEMON_SOCKET_H

#include "kernels/base/error.h"

#include <stddef.h>

/* Returns a descriptor, or -1. The listener must belong to root, the service user or the caller. */
int daemon_socket_connect(const char *path, double deadline, struct error *error);

/* `event` is poll's. */
bool daemon_socket_wait(int connection, short event, double deadline, struct error *error);

bool daemon_socket_send(int connection, const char *data, size_t bytes, double deadline, struct error *error);

/* Returns how many bytes arrived, or 0 for an error, which the end of the stream is too. */
size_t daemon_socket_receive(int connection, char *data, size_t capacity, double deadline,
                             struct error *error);

/* Whether an answer begins to arrive by the deadline. After each step the wait goes on only for a daemon that
 * is busy rather than dead: it has read the request, or more threads want a CPU than there are. */
bool daemon_socket_await(int connection, double step_seconds, double deadline);

#endif
