/* The HTTP server. One thread moves all bytes and never waits, and a pool of others runs the routes. With no
 * connections, nothing wakes. */
#ifndef SPMV_DAEMON_HTTP_SERVER_SERVER_H
#define SPMV_DAEMON_HTTP_SERVER_SERVER_H

#include "daemon/http/server/application.h"

struct http;

/* Borrows the application with its gate's sockets, which it never closes or shuts. Routes that only compute
 * get about `threads`. SIGPIPE must be ignored. Returns NULL on failure. */
struct http *http_start(const struct application *application, int threads, struct error *error);

/* Whether an empty work item gets through the server's thread and those that give advice, in time. */
bool http_answers(struct http *http, double seconds);

/* Stops accepting, and lets requests finish for a few seconds. */
void http_drain(struct http *http);

/* After that: refuses the rest, waits for a route that is stuck, and frees the server. */
void http_stop(struct http *http);

#endif
