#include "daemon/call.h"

#include "daemon/log.h"
#include "profiler/core/measure/timing.h"
#include "profiler/json/fields.h"

#include "profiler/json/error.h"
#include <microhttpd.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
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

int64_t call_number(const struct call *call)
{
    return call->subject[strspn(call->subject, "0123456789")] ? 0 : strtoll(call->subject, NULL, 10);
}

bool call_is_given_up(const struct call *call)
{
    struct pollfd watched[] = {{.fd = call->connection},
                               {.fd = call->service->workers.abort_event, .events = POLLIN}};
    return poll(watched, 2, 0) > 0;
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

static struct reply refusal_for(enum outcome outcome, const struct error *error)
{
    switch (outcome) {
    case OUTCOME_REFUSED:
        return reply_error(HTTP_UNPROCESSABLE_CONTENT, error);
    case OUTCOME_TOO_LARGE:
        return reply_past_limit(HTTP_CONTENT_TOO_LARGE,
                                error->code == ERROR_TOO_LONG ? LIMIT(unpacked_bytes) : LIMIT(worker_bytes),
                                error);
    case OUTCOME_SILENT:
    case OUTCOME_EXPIRED:
        return reply_past_limit(HTTP_CONTENT_TOO_LARGE, LIMIT(worker_seconds), error);
    case OUTCOME_BUSY:
        return reply_past_limit(HTTP_SERVICE_UNAVAILABLE, LIMIT(workers), error);
    case OUTCOME_USER_BUSY:
        return reply_past_limit(HTTP_TOO_MANY_REQUESTS, LIMIT(workers_per_user), error);
    case OUTCOME_STOPPED:
        return reply_past_limit(HTTP_SERVICE_UNAVAILABLE, NULL, error);
    case OUTCOME_UNAVAILABLE:
        return reply_error(HTTP_SERVICE_UNAVAILABLE, error);
    default:
        return reply_error(HTTP_INTERNAL_SERVER_ERROR, error);
    }
}

json_t *call_worker(const struct call *call, const char *task, int output, struct reply *refusal)
{
    struct service *service = call->service;
    const struct limits *limits = &service->limits;
    json_t *arguments =
        with_member(json_deep_copy(call->query), "memory_bytes", json_integer(service_worker_bytes(service)));
    arguments = with_member(arguments, "unpacked_bytes", json_integer(limits->unpacked_bytes));
    struct assignment assignment = {task, arguments, call->upload, output, (int)limits->worker_seconds};
    struct vacancy_claim claim = {.user = caller_user(&call->caller),
                                  .per_user = (int)limits->workers_per_user,
                                  .seconds = (int)limits->queue_seconds,
                                  .connection = call->connection};
    json_t *result = NULL;
    struct error error;
    enum outcome outcome = workers_serve(&service->workers, &claim, &assignment, &result, &error);
    json_decref(arguments);
    if (outcome != OUTCOME_DONE)
        *refusal = refusal_for(outcome, &error);
    return result;
}
