/* A connection to a server. libcurl makes it, with TLS and through any proxy, where the build has that. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_LINK_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_LINK_H

#include "client/command/transport/server.h"

/* Closes the one before. Sets the socket and its functions. */
bool server_link_open(const struct server *server, struct connection *connection, struct error *error);

#endif
