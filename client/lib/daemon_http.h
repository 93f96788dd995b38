/* As much of HTTP/1.1 as the daemon speaks: one request, and one reply of JSON that states its length. */
#ifndef SPMV_CLIENT_LIB_DAEMON_HTTP_H
#define SPMV_CLIENT_LIB_DAEMON_HTTP_H

#include "kernels/base/error.h"

#include <jansson.h>

/* A whole request. `body` may be NULL. */
bool daemon_http_send(int connection, const char *method, const char *target, const json_t *body,
                      double deadline, struct error *error);

/* The object of a successful reply, or NULL. A refusal is ERROR_INVALID, quoting the daemon's reason. */
json_t *daemon_http_receive(int connection, long body_bytes_max, double deadline, struct error *error);

#endif
