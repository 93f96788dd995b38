/* --server: a daemon that is reached by URL, in place of the one on this host's socket. One command line
 * names at most one, so it is the process's. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_SERVER_H

#include "kernels/base/error.h"

#include <stdint.h>
#include <stdio.h>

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

struct server_exchange {
    const char *method, *target;
    const char *json;  /* the body, or NULL */
    const int *file;   /* or else what can be read from this; may be NULL too */
    double seconds;    /* for all of it; 0 for as long as the daemon takes */
    FILE *success;     /* takes the body of a 2xx answer */
    FILE *refusal;     /* and of any other */
    int64_t bytes_max; /* of the former */
    int64_t bytes;     /* how many came */
    long status;
};

/* True if a whole answer came, whatever its status. */
bool server_exchange(struct server_exchange *exchange, struct error *error);

#endif
