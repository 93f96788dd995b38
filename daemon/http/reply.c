#include "daemon/http/reply.h"

#include "daemon/process/log.h"
#include "profiler/core/measure/timing.h"
#include "profiler/json/error.h"

#include <microhttpd.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct reply reply_json(json_t *json)
{
    return (struct reply){.status = HTTP_OK, .json = json};
}

void reply_free(struct reply *reply)
{
    json_decref(reply->json);
    free(reply->text);
    if (reply->file)
        close(reply->file);
    *reply = (struct reply){0};
}

/* A full disk would otherwise get a line for each request. */
static void log_failure(enum http_status status, const char *detail)
{
    enum { QUIET_SECONDS = 10 };
    static _Atomic int64_t quiet_until;
    if (status == HTTP_SERVICE_UNAVAILABLE) {
        int64_t now = (int64_t)clock_seconds(), until = quiet_until;
        if (now < until || !atomic_compare_exchange_strong(&quiet_until, &until, now + QUIET_SECONDS))
            return;
    }
    log_warning("a request failed: %s", detail);
}

/* For a problem that no error lies behind. */
static enum error_code code_of(enum http_status status)
{
    switch (status) {
    case HTTP_UNAUTHORIZED:
        return ERROR_NEEDS_TOKEN;
    case HTTP_NOT_FOUND:
        return ERROR_NOT_FOUND;
    case HTTP_CONTENT_TOO_LARGE:
        return ERROR_TOO_LONG;
    default:
        return status < HTTP_TOO_MANY_REQUESTS ? ERROR_INVALID : ERROR_SYSTEM;
    }
}

struct reply reply_past_limit(enum http_status status, const struct limit *limit, const struct error *error)
{
    json_t *problem =
        json_pack("{s:s, s:s, s:i, s:s*}", "type", "about:blank", "title", MHD_get_reason_phrase_for(status),
                  "status", status, "limit", limit ? limit->name : NULL);
    return (struct reply){.status = status, .json = with_error(problem, error), .limit = limit};
}

struct reply reply_error(enum http_status status, const struct error *error)
{
    if (status >= HTTP_INTERNAL_SERVER_ERROR)
        log_failure(status, error->message);
    struct error stated = *error;
    if (status == HTTP_NOT_FOUND)
        stated.code = ERROR_NOT_FOUND;
    return reply_past_limit(status, NULL, &stated);
}

struct reply reply_limit(enum http_status status, const struct limit *limit, const char *format, ...)
{
    struct error error = {.code = code_of(status)};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return limit ? reply_past_limit(status, limit, &error) : reply_error(status, &error);
}

struct reply reply_stopping(void)
{
    return reply_past_limit(HTTP_SERVICE_UNAVAILABLE, NULL,
                            &(struct error){.code = ERROR_SYSTEM, .message = "the daemon is stopping"});
}

struct reply reply_unchanged(const struct error *error)
{
    enum http_status status = error->code == ERROR_INVALID          ? HTTP_UNPROCESSABLE_CONTENT
                              : error->code == ERROR_NOT_APPLICABLE ? HTTP_CONFLICT
                                                                    : HTTP_SERVICE_UNAVAILABLE;
    return reply_error(status, error);
}
