/* HTTP and TLS to a server, by libcurl where the build has it. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_LINK_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_LINK_H

#include "client/command/transport/server.h"

enum { SERVER_URL_BYTES = 512, SERVER_TOKEN_BYTES = 256 };

struct server {
    char url[SERVER_URL_BYTES]; /* without a final slash */
    bool loopback;
    char token[SERVER_TOKEN_BYTES]; /* may be empty */
    const char *ca_file;            /* NULL for the system's authorities */
};

bool server_link_exchange(const struct server *server, struct server_exchange *exchange, struct error *error);

#endif
