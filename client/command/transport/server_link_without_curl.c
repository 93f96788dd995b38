#include "client/command/transport/server_link.h"

bool server_link_exchange(const struct server *server, struct server_exchange *exchange, struct error *error)
{
    (void)exchange;
    return FAIL(error, ERROR_SYSTEM, "cannot reach %s: this spmv was built without libcurl", server->url);
}
