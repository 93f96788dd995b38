#include "client/command/transport/server_link.h"

bool server_link_open(const struct server *server, struct connection *connection, struct error *error)
{
    (void)server, (void)connection;
    return FAIL(error, ERROR_SYSTEM, "this spmv was built without libcurl");
}
