/* The command's HTTP/1.1: one exchange, over a connection of any kind. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_HTTP_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_HTTP_H

#include "kernels/base/error.h"

#include <stdint.h>
#include <stdio.h>

/* Loading a model or stopping a worker can take a while on a loaded node. */
#define PATIENCE_SECONDS 60.0

struct connection {
    int socket;
    /* These behave as daemon_socket_send and daemon_socket_receive do. */
    bool (*send)(int socket, const char *data, size_t bytes, double deadline, struct error *error);
    size_t (*receive)(int socket, char *data, size_t capacity, double deadline, struct error *error);
    const char *prefix, *headers; /* of every target, and of every request */
    bool reusable;                /* whether the last exchange left it fit for another */
};

struct http_exchange {
    const char *method, *target;
    const char *json;  /* the body, or NULL */
    const int *upload; /* or else what can be read from this; may be NULL too */
    FILE *download;    /* takes the body of a 2xx answer; may be NULL */
    FILE *answer;      /* takes any other body, of a bounded length */
    /* For all of it. An upload or a download has none: it fails if it stalls, but the daemon may take any
     * time to check or make the file. */
    double deadline;

    int status;
    int64_t bytes;  /* of the answer's body */
    bool our_fault; /* it failed for a file of this process's, not for the connection */
};

/* True if a whole answer came, whatever its status. */
bool http_exchange(struct connection *connection, struct http_exchange *exchange, struct error *error);

#endif
