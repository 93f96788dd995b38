/* One request, from its headers to its reply. */
#ifndef SPMV_DAEMON_HTTP_SERVER_EXCHANGE_H
#define SPMV_DAEMON_HTTP_SERVER_EXCHANGE_H

#include "daemon/http/server/application.h"
#include "daemon/http/server/body.h"
#include "daemon/http/server/connections.h"

/* The server's thread has it, except while the connection is in STAGE_WORKING. */
struct exchange {
    const struct application *application;
    struct thread_pool *pool;
    struct MHD_Connection *mhd;
    struct connection *connection;

    struct caller caller;
    const struct route *route;
    char subject[SUBJECT_BYTES];
    json_t *query;
    struct asked asked;
    int64_t declared_bytes; /* -1 for a chunked body */
    bool expects_leave;     /* the client waits to be told to send the body */
    struct body body;
    enum route_pace pace;
    int64_t held[RESOURCE_COUNT]; /* of the connection's account */

    struct work_item item;
    struct reply reply; /* has a status early if the request is refused */
    int64_t discarded_bytes;
};

/* admission.c decides whether it is taken. Each of these fills the reply when it is false. */

/* Everything that can be decided from the headers. */
bool admit_request(struct exchange *exchange, const char *method, const char *path);

/* A body that has so many bytes in all, or so far. */
bool admit_body(struct exchange *exchange, int64_t bytes);

/* dispatch.c takes it through its admission and its body to its route's handler, and sends the reply. */

/* These three are what libmicrohttpd's calls come to. A false result drops the connection. */
bool dispatch_begin(struct exchange *exchange, const char *method, const char *path);
bool dispatch_take(struct exchange *exchange, const char *data, size_t *bytes);
bool dispatch_conclude(struct exchange *exchange);

/* Frees one that was allocated with malloc, whether or not it was answered. */
void dispatch_free(struct exchange *exchange);

#endif
