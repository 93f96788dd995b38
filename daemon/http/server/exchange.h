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

#endif
