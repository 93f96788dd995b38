/* A reply as HTTP. */
#ifndef SPMV_DAEMON_HTTP_SERVER_RESPONSE_H
#define SPMV_DAEMON_HTTP_SERVER_RESPONSE_H

#include "daemon/http/router.h"

struct MHD_Connection;

/* What the headers say beyond the reply itself. */
struct envelope {
    bool is_public, closes;
    char allow[ALLOW_BYTES];
};

/* Writes the reply's JSON, if it has not been, and sets `bytes`. Any thread may do this. */
void response_render(struct reply *reply);

/* Hands a rendered reply's text or file to the library. False if the connection is to be dropped. */
bool response_queue(struct MHD_Connection *connection, struct reply *reply, const struct envelope *envelope);

/* Writes a rendered problem straight to the socket, or to its GnuTLS session if that is not NULL, where the
 * library cannot: in the middle of a request. It is a connection's last word. */
void response_write_directly(int socket, void *session, const struct reply *problem,
                             const struct envelope *envelope);

#endif
