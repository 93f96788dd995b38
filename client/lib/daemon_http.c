#include "client/lib/daemon_http.h"

#include "client/lib/daemon_socket.h"
#include "kernels/base/numbers.h"
#include "profiler/core/measure/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_BYTES_MAX = 4096, HEADERS_MAX = 256 };

static bool send_head(int connection, const char *method, const char *target, size_t body_bytes,
                      double deadline, struct error *error)
{
    for (const char *c = target; *c; c++)
        if ((unsigned char)*c <= ' ')
            return FAIL(error, ERROR_INVALID, "a request's target cannot hold spaces or control characters");
    char head[HEAD_BYTES_MAX];
    int bytes = snprintf(head, sizeof head,
                         "%s %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                         "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n",
                         method, target, body_bytes);
    if (bytes >= HEAD_BYTES_MAX)
        return FAIL(error, ERROR_INVALID, "a request's target is too long");
    return daemon_socket_send(connection, head, (size_t)bytes, deadline, error);
}

bool daemon_http_send(int connection, const char *method, const char *target, const json_t *body,
                      double deadline, struct error *error)
{
    char *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    if (body && !text)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for a request to the daemon");
    size_t bytes = text ? strlen(text) : 0;
    bool sent = send_head(connection, method, target, bytes, deadline, error) &&
                daemon_socket_send(connection, text, bytes, deadline, error);
    /* The host program may have given jansson another allocator. */
    json_free_t release = NULL;
    json_get_alloc_funcs(NULL, &release);
    if (text)
        release(text);
    return sent;
}

double http_step_deadline(const struct http_reply *reply)
{
    return fmin(reply->deadline, clock_seconds() + reply->stall_seconds);
}

size_t http_read_bytes(struct http_reply *reply, char *data, size_t capacity)
{
    if (reply->start == reply->end)
        return reply->receive(reply->socket, data, capacity, http_step_deadline(reply), reply->error);
    size_t count = (size_t)min64((int64_t)capacity, (int64_t)(reply->end - reply->start));
    memcpy(data, reply->received + reply->start, count);
    reply->start += count;
    return count;
}

bool http_read_line(struct http_reply *reply)
{
    for (size_t used = 0; used < HTTP_LINE_BYTES; used++) {
        if (reply->start == reply->end) {
            reply->end = http_read_bytes(reply, reply->received, sizeof reply->received);
            reply->start = 0;
        }
        if (reply->end == 0)
            return false;
        if ((reply->line[used] = reply->received[reply->start++]) == '\n') {
            reply->line[used - (used > 0 && reply->line[used - 1] == '\r')] = '\0';
            return true;
        }
    }
    return http_fail_as_malformed(reply->error);
}

int64_t http_parse_count(const char *text, int base)
{
    char *end = NULL;
    int64_t count = strtoll(text, &end, base);
    return end > text && strchr(" \t;", *end) ? count : -1;
}

bool http_read_headers(struct http_reply *reply)
{
    for (int i = 0; i < HEADERS_MAX; i++) {
        if (!http_read_line(reply))
            return false;
        char *value = reply->line;
        const char *name = strsep(&value, ":");
        if (!value)
            return !*name || http_fail_as_malformed(reply->error);
        if (strcasecmp(name, "Content-Length") == 0)
            reply->length = http_parse_count(value, 10);
        reply->chunked |= strcasecmp(name, "Transfer-Encoding") == 0 && strcasestr(value, "chunked");
        reply->closes |= strcasecmp(name, "Connection") == 0 && strcasestr(value, "close");
    }
    return http_fail_as_malformed(reply->error);
}

bool http_read_head(struct http_reply *reply)
{
    static const char version[] = "HTTP/1.1 ";
    if (!http_read_line(reply))
        return false;
    reply->length = -1;
    reply->closes = strncmp(reply->line, "HTTP/1.0 ", strlen(version)) == 0;
    bool is_http = reply->closes || strncmp(reply->line, version, strlen(version)) == 0;
    int64_t status = is_http ? http_parse_count(reply->line + strlen(version), 10) : -1;
    if (status < 100 || status > 599)
        return http_fail_as_malformed(reply->error);
    reply->status = (int)status;
    return http_read_headers(reply);
}

/* Leaves memory to free in `body`, also after a failure. */
static bool read_whole(struct http_reply *reply, long bytes_max, char **body)
{
    if (!http_read_head(reply))
        return false;
    if (reply->length < 0)
        return http_fail_as_malformed(reply->error);
    if (reply->length > bytes_max)
        return FAIL(reply->error, ERROR_SYSTEM, "the daemon's answer is longer than %ld bytes", bytes_max);
    size_t bytes = (size_t)reply->length, more = 1;
    if (!(*body = malloc(bytes + 1)))
        return FAIL(reply->error, ERROR_NO_MEMORY, "out of memory for the daemon's answer");
    for (size_t done = 0; done < bytes && more > 0; done += more)
        more = http_read_bytes(reply, *body + done, bytes - done);
    return more > 0;
}

static void report_refusal(int status, const json_t *problem, struct error *error)
{
    const char *detail = json_string_value(json_object_get(problem, "detail"));
    error_set(error, status / 100 == 4 ? ERROR_INVALID : ERROR_SYSTEM, "the daemon answered %d: %s", status,
              detail ? detail : "no reason given");
    if (!error)
        return;
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = ' ';
}

json_t *daemon_http_receive(int connection, long body_bytes_max, double deadline, struct error *error)
{
    struct http_reply reply = {connection, daemon_socket_receive, deadline, INFINITY, .error = error};
    char *body = NULL;
    bool whole = read_whole(&reply, body_bytes_max, &body);
    json_t *json = whole ? json_loadb(body, (size_t)reply.length, 0, NULL) : NULL;
    free(body);
    if (!whole || (reply.status / 100 == 2 && json_is_object(json)))
        return json;
    if (reply.status / 100 == 2)
        error_set(error, ERROR_SYSTEM, "the daemon's answer is not a JSON object");
    else
        report_refusal(reply.status, json, error);
    json_decref(json);
    return NULL;
}
