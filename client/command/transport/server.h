/* --server: a daemon that is reached by URL, in place of the one on this host's socket. One command line
 * names at most one, so it is the process's. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_H

#include "client/command/transport/http.h"

enum { SERVER_URL_BYTES = 512, SERVER_TOKEN_BYTES = 256 };

struct server {
    char url[SERVER_URL_BYTES]; /* without a final slash */
    bool loopback;
    char token[SERVER_TOKEN_BYTES]; /* may be empty */
    const char *ca_file;            /* NULL for the system's authorities */
};

/* What the command line says. The environment stands in for each NULL. */
struct server_options {
    const char *url, *token_file, *ca_file;
};

/* Whether it is a daemon's URL to which a token may be sent. */
bool server_url_check(const char *url, struct error *error);

/* Does nothing if no server is named. Connects to none yet. */
bool server_choose(const struct server_options *options, struct error *error);

/* NULL if none is named. */
const char *server_url(void);

/* http_exchange with the server. */
bool server_exchange(struct http_exchange *exchange, struct error *error);

#endif
