/* A listening socket with the instance of libmicrohttpd that speaks on its connections. The library never
 * sees that socket, which it would shut down at the end although systemd may hold it too. */
#ifndef SPMV_DAEMON_HTTP_SERVER_LISTENER_H
#define SPMV_DAEMON_HTTP_SERVER_LISTENER_H

#include "daemon/http/server/application.h"
#include "daemon/http/server/connections.h"

struct MHD_Daemon;

struct listener {
    const struct application *application;
    struct thread_pool *pool;
    struct connections *connections;
    int socket;
    const struct tls *tls; /* NULL for plain HTTP */

    struct MHD_Daemon *library;
    int events; /* readable when listener_run has something to do */
};

/* Needs the first five members. */
bool listener_open(struct listener *listener, struct error *error);

/* Takes some of the connections that wait, and returns how many; -1 if the system is short of something. */
int listener_accept(struct listener *listener);

/* Reads and writes what can be without waiting. */
void listener_run(struct listener *listener);

/* How long listener_run can wait if no event comes. */
double listener_slack_seconds(const struct listener *listener);

/* The pool must have none of its requests. Accepts a listener that did not open. */
void listener_close(struct listener *listener);

#endif
