/* Decides who a request is from, and whether they may have the route. */
#ifndef SPMV_DAEMON_HTTP_GATE_H
#define SPMV_DAEMON_HTTP_GATE_H

#include "daemon/http/router.h"
#include "daemon/http/sockets/sockets.h"
#include "daemon/http/tokens.h"

struct gate {
    const struct settings *settings;
    const struct sockets *sockets;
    struct tokens *tokens;
    const char *host_name;
};

struct arrival {
    int connection;
    bool from_owner;
    const char *host, *origin, *authorization; /* the headers; NULL for one that is absent */
};

/* Fills `caller`, and if it is false `refusal` too: a 401, which is to be sent with WWW-Authenticate, or a
 * 403. For a path without a route, pass ACCESS_PUBLIC. Asks neither the disk nor a directory server. */
bool gate_admit(const struct gate *gate, const struct arrival *arrival, enum access access,
                struct caller *caller, struct reply *refusal);

/* Before the route's handler runs. Settles whether a token has an administrator's rights through the group,
 * which gate_admit only supposes. That takes the directory, so unless `may_wait` it has none. */
bool gate_confirm(const struct gate *gate, enum access access, bool may_wait, struct caller *caller,
                  struct reply *refusal);

#endif
