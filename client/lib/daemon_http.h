/* As much of HTTP/1.1 as the daemon speaks: one request, and one reply of JSON that states its length. The
 * command reads its replies in the same steps, over other connections too. */
#ifndef SPMV_CLIENT_LIB_DAEMON_HTTP_H
#define SPMV_CLIENT_LIB_DAEMON_HTTP_H

#include "kernels/base/error.h"

#include <jansson.h>
#include <stdint.h>

/* A whole request. `body` may be NULL. */
bool daemon_http_send(int connection, const char *method, const char *target, const json_t *body,
                      double deadline, struct error *error);

/* The object of a successful reply, or NULL. A refusal is ERROR_INVALID, quoting the daemon's reason. */
json_t *daemon_http_receive(int connection, long body_bytes_max, double deadline, struct error *error);

enum { HTTP_LINE_BYTES = 8192 };

/* A reply as it arrives. The caller sets the first five members, and the rest start at zero. */
struct http_reply {
    int socket;
    size_t (*receive)(int socket, char *data, size_t capacity, double deadline, struct error *error);
    double deadline, stall_seconds; /* for all of it, and for each wait */
    struct error *error;

    int status;
    int64_t length; /* that the head states, or -1 */
    bool chunked, closes;
    char line[HTTP_LINE_BYTES];
    char received[4096];
    size_t start, end; /* of what has been received and not yet taken */
};

/* When a wait that starts now must end. */
double http_step_deadline(const struct http_reply *reply);

/* Each of these takes the next part. A line goes into `line`, without its ending. */
bool http_read_line(struct http_reply *reply);
bool http_read_headers(struct http_reply *reply); /* those of a head, or those after the last chunk */
bool http_read_head(struct http_reply *reply);

/* Returns how many it has taken, or 0 for an error. */
size_t http_read_bytes(struct http_reply *reply, char *data, size_t capacity);

/* Negative if the text does not start with one. */
int64_t http_parse_count(const char *text, int base);

static inline bool http_fail_as_malformed(struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "the answer is not HTTP with a length");
}

#endif
