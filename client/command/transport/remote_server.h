/* remote.h's requests, when a server is named. Their failures are those of daemon_client_request. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_REMOTE_SERVER_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_REMOTE_SERVER_H

#include "client/command/transport/server.h"

#include <jansson.h>

/* Into exchange->success. Any status but 2xx is a failure. */
bool server_fetch(struct server_exchange *exchange, struct error *error);

/* The object that is answered, or NULL. `body` may be NULL. */
json_t *server_request(struct server_exchange exchange, const json_t *body, struct error *error);

#endif
