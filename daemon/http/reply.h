/* What a route answers with. */
#ifndef SPMV_DAEMON_HTTP_REPLY_H
#define SPMV_DAEMON_HTTP_REPLY_H

#include "daemon/config/limits.h"

#include <jansson.h>

enum http_status {
    HTTP_OK = 200,
    HTTP_CREATED = 201,
    HTTP_ACCEPTED = 202,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_REQUEST_TIMEOUT = 408,
    HTTP_CONFLICT = 409,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_UNSUPPORTED_MEDIA_TYPE = 415,
    HTTP_UNPROCESSABLE_CONTENT = 422,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_INTERNAL_SERVER_ERROR = 500,
    HTTP_SERVICE_UNAVAILABLE = 503,
};

/* Flags of json_dumps. No measured or predicted number is worth more digits. */
enum {
    REPLY_INDENTED = JSON_REAL_PRECISION(9) | JSON_INDENT(2),
    REPLY_COMPACT = JSON_REAL_PRECISION(9) | JSON_COMPACT,
};

struct reply {
    enum http_status status;
    json_t *json; /* owned; NULL if memory ran out */
    /* In place of that, JSON that is already written: owned text, or else an owned file unless it is 0. */
    char *text;
    int file;
    size_t bytes;              /* of the text, if it may hold a zero byte */
    const char *content_type;  /* of that text or file, if it is not JSON */
    const char *file_name;     /* offers it as a download; a constant, never a caller's text */
    const struct limit *limit; /* that a refusal is for */
};

/* Takes over the reference. */
struct reply reply_json(json_t *json);

void reply_free(struct reply *reply);

/* An RFC 9457 problem document, with the error's code and fields. A 404's code is always ERROR_NOT_FOUND. */
struct reply reply_error(enum http_status status, const struct error *error);

/* The same for a request that is past a limit, which the document names unless it is NULL. It is not logged.
 */
struct reply reply_past_limit(enum http_status status, const struct limit *limit, const struct error *error);

/* These two make the error from the formatted text and the status. */
struct reply reply_limit(enum http_status status, const struct limit *limit, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define reply_problem(status, ...) reply_limit(status, NULL, __VA_ARGS__)

/* For a change that failed: 422 if it is invalid, 409 if the present state rules it out, and else 503. */
struct reply reply_unchanged(const struct error *error);

struct reply reply_stopping(void);

/* Fills `reply` with a problem and is false, for `return REFUSE(...)`. */
#define REFUSE(reply, ...) (*(reply) = reply_problem(__VA_ARGS__), error_result())

#endif
