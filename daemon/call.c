#include "daemon/call.h"

#include "daemon/log.h"
#include "profiler/core/measure/timing.h"
#include "profiler/json/fields.h"
#include "store/matrix/read_options.h"

#include <microhttpd.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DETAIL_BYTES = 640 };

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

static struct reply problem_of(enum http_status status, const struct limit *limit, const char *detail)
{
    json_t *problem = json_pack("{s:s, s:s, s:i, s:o, s:s*}", "type", "about:blank", "title",
                                MHD_get_reason_phrase_for(status), "status", status, "detail",
                                text_to_json(detail), "limit", limit ? limit->name : NULL);
    return (struct reply){.status = status, .json = problem, .limit = limit};
}

static struct reply refusal_for(enum outcome outcome, const char *detail)
{
    switch (outcome) {
    case OUTCOME_REFUSED:
        return problem_of(HTTP_UNPROCESSABLE_CONTENT, NULL, detail);
    case OUTCOME_TOO_LARGE:
        return problem_of(HTTP_CONTENT_TOO_LARGE,
                          strstr(detail, UNPACKS_TO_MORE) ? LIMIT(unpacked_bytes) : LIMIT(worker_bytes),
                          detail);
    case OUTCOME_SILENT:
    case OUTCOME_EXPIRED:
        return problem_of(HTTP_CONTENT_TOO_LARGE, LIMIT(worker_seconds), detail);
    case OUTCOME_BUSY:
        return problem_of(HTTP_SERVICE_UNAVAILABLE, LIMIT(workers), detail);
    case OUTCOME_USER_BUSY:
        return problem_of(HTTP_TOO_MANY_REQUESTS, LIMIT(workers_per_user), detail);
    case OUTCOME_STOPPED:
        return problem_of(HTTP_SERVICE_UNAVAILABLE, NULL, detail);
    case OUTCOME_UNAVAILABLE:
        return reply_problem(HTTP_SERVICE_UNAVAILABLE, "%s", detail);
    default:
        return reply_problem(HTTP_INTERNAL_SERVER_ERROR, "%s", detail);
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
        *refusal = refusal_for(outcome, error.message);
    return result;
}

struct reply reply_problem(enum http_status status, const char *format, ...)
{
    char detail[DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    if (status >= HTTP_INTERNAL_SERVER_ERROR)
        log_failure(status, detail);
    return problem_of(status, NULL, detail);
}

struct reply reply_limit(enum http_status status, const struct limit *limit, const char *format, ...)
{
    char detail[DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return problem_of(status, limit, detail);
}

struct reply reply_stopping(void)
{
    return refusal_for(OUTCOME_STOPPED, "the daemon is stopping");
}
