/* What the server is given to serve. */
#ifndef SPMV_DAEMON_HTTP_SERVER_APPLICATION_H
#define SPMV_DAEMON_HTTP_SERVER_APPLICATION_H

#include "daemon/http/gate.h"

struct application {
    struct gate gate;
    const struct route *const *routes; /* the router's tables */
    struct service *service;           /* for each call */
};

#endif
