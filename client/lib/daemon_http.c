#include "client/lib/daemon_http.h"

#include "client/lib/daemon_socket.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_BYTES_MAX = 4096 };

struct http_reply {
    int status;
    size_t head_bytes, body_bytes;
    char *buffer; /* the head, then the body */
};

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

/* `head` is a string that ends with the line break of the last header. */
static bool parse_head(const char *head, long body_bytes_max, struct http_reply *reply, struct error *error)
{
    static const char version[] = "HTTP/1.1 ", length_name[] = "\r\nContent-Length:";
    const char *length = strcasestr(head, length_name);
    if (strncmp(head, version, strlen(version)) != 0 || !length)
        return FAIL(error, ERROR_SYSTEM, "the daemon's answer is not HTTP/1.1 with a length");

    char *status_end = NULL, *length_end = NULL;
    long status = strtol(head + strlen(version), &status_end, 10);
    long bytes = strtol(length + strlen(length_name), &length_end, 10);
    if (status < 200 || status > 599 || *status_end != ' ' || bytes < 0 || *length_end != '\r')
        return FAIL(error, ERROR_SYSTEM, "the daemon's answer has a malformed status or length");
    if (bytes > body_bytes_max)
        return FAIL(error, ERROR_SYSTEM, "the daemon's answer is longer than %ld bytes", body_bytes_max);
    reply->status = (int)status;
    reply->body_bytes = (size_t)bytes;
    return true;
}

static bool reserve(struct http_reply *reply, size_t bytes, struct error *error)
{
    char *buffer = realloc(reply->buffer, bytes);
    if (!buffer)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the daemon's answer");
    reply->buffer = buffer;
    return true;
}

static bool receive_reply(int connection, long body_bytes_max, double deadline, struct http_reply *reply,
                          struct error *error)
{
    size_t received = 0, wanted = HEAD_BYTES_MAX;
    if (!reserve(reply, wanted, error))
        return false;
    while (received < wanted) {
        size_t more =
            daemon_socket_receive(connection, reply->buffer + received, wanted - received, deadline, error);
        if (more == 0)
            return false;
        received += more;
        char *gap = reply->head_bytes ? NULL : memmem(reply->buffer, received, "\r\n\r\n", 4);
        if (gap) {
            gap[2] = '\0';
            reply->head_bytes = (size_t)(gap - reply->buffer) + 4;
            if (!parse_head(reply->buffer, body_bytes_max, reply, error))
                return false;
            wanted = reply->head_bytes + reply->body_bytes;
            if (wanted > HEAD_BYTES_MAX && !reserve(reply, wanted, error))
                return false;
        }
    }
    return reply->head_bytes || FAIL(error, ERROR_SYSTEM, "the headers of the daemon's answer do not end");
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

static json_t *parse_reply(const struct http_reply *reply, struct error *error)
{
    json_t *json = json_loadb(reply->buffer + reply->head_bytes, reply->body_bytes, 0, NULL);
    if (reply->status / 100 == 2 && json_is_object(json))
        return json;
    if (reply->status / 100 == 2)
        error_set(error, ERROR_SYSTEM, "the daemon's answer is not a JSON object");
    else
        report_refusal(reply->status, json, error);
    json_decref(json);
    return NULL;
}

json_t *daemon_http_receive(int connection, long body_bytes_max, double deadline, struct error *error)
{
    struct http_reply reply = {0};
    json_t *answer = receive_reply(connection, body_bytes_max, deadline, &reply, error)
                         ? parse_reply(&reply, error)
                         : NULL;
    free(reply.buffer);
    return answer;
}
