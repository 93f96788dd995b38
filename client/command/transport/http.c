#include "client/command/transport/http.h"

#include "client/command/cli/output.h"
#include "client/lib/daemon_client.h"
#include "kernels/base/numbers.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 8192, HEADERS_MAX = 256, STATUS_CONTINUE = 100 };

struct transfer {
    struct connection *connection;
    struct http_exchange *exchange;
    struct error *error;
    double stall_seconds; /* the longest wait for one step */
    char received[1 << 16];
    size_t start, end; /* of what has been received and not yet taken */
    char line[LINE_BYTES];
    int64_t length; /* that the head states, or -1 */
    bool chunked, closes;
};

static double step_deadline(const struct transfer *transfer)
{
    return fmin(transfer->exchange->deadline, clock_seconds() + transfer->stall_seconds);
}

static bool send_bytes(struct transfer *transfer, const char *data, size_t bytes)
{
    struct connection *connection = transfer->connection;
    return connection->send(connection->socket, data, bytes, step_deadline(transfer), transfer->error);
}

static bool send_text(struct transfer *transfer, const char *text)
{
    return send_bytes(transfer, text, strlen(text));
}

/* An upload asks first, which spares sending gigabytes to a daemon that will refuse the caller. */
static bool send_request(struct transfer *transfer)
{
    const struct http_exchange *exchange = transfer->exchange;
    const char *json = exchange->json ? exchange->json : "";
    struct phrase framing =
        exchange->upload
            ? phrase("application/octet-stream\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue")
            : phrase("application/json\r\nContent-Length: %zu", strlen(json));
    snprintf(transfer->line, LINE_BYTES, "%s %s%s HTTP/1.1\r\n%sContent-Type: %s\r\n\r\n", exchange->method,
             transfer->connection->prefix, exchange->target, transfer->connection->headers, framing.text);
    return send_text(transfer, transfer->line) && send_text(transfer, json);
}

/* In chunks, since a pipe has no length. */
static bool send_upload(struct transfer *transfer)
{
    static char chunk[1 << 18];
    for (ssize_t bytes = 1; bytes > 0;) {
        bytes = TEMP_FAILURE_RETRY(read(*transfer->exchange->upload, chunk, sizeof chunk));
        if ((transfer->exchange->our_fault = bytes < 0))
            return FAIL(transfer->error, ERROR_SYSTEM, "%m");
        if (!send_text(transfer, phrase("%zx\r\n", (size_t)bytes).text) ||
            !send_bytes(transfer, chunk, (size_t)bytes) || !send_text(transfer, "\r\n"))
            return false;
    }
    return true;
}

static bool receive_some(struct transfer *transfer)
{
    struct connection *connection = transfer->connection;
    if (transfer->start == transfer->end) {
        transfer->start = 0;
        transfer->end = connection->receive(connection->socket, transfer->received, sizeof transfer->received,
                                            step_deadline(transfer), transfer->error);
    }
    return transfer->start < transfer->end;
}

static bool fail_as_malformed(struct transfer *transfer)
{
    return FAIL(transfer->error, ERROR_SYSTEM, "the answer is not HTTP with a length");
}

/* Into `line`, without its ending. */
static bool receive_line(struct transfer *transfer)
{
    for (size_t used = 0; used < LINE_BYTES; used++) {
        if (!receive_some(transfer))
            return false;
        if ((transfer->line[used] = transfer->received[transfer->start++]) == '\n') {
            transfer->line[used - (used > 0 && transfer->line[used - 1] == '\r')] = '\0';
            return true;
        }
    }
    return fail_as_malformed(transfer);
}

/* Negative if the text does not start with one. */
static int64_t parse_count(const char *text, int base)
{
    char *end = NULL;
    int64_t count = strtoll(text, &end, base);
    return end > text && strchr(" \t;", *end) ? count : -1;
}

/* Those of a head, or those after the last chunk. */
static bool receive_headers(struct transfer *transfer)
{
    for (int i = 0; i < HEADERS_MAX; i++) {
        if (!receive_line(transfer))
            return false;
        char *value = transfer->line;
        const char *name = strsep(&value, ":");
        if (!value)
            return !*name || fail_as_malformed(transfer);
        if (strcasecmp(name, "Content-Length") == 0)
            transfer->length = parse_count(value, 10);
        transfer->chunked |= strcasecmp(name, "Transfer-Encoding") == 0 && strcasestr(value, "chunked");
        transfer->closes |= strcasecmp(name, "Connection") == 0 && strcasestr(value, "close");
    }
    return fail_as_malformed(transfer);
}

static bool receive_head(struct transfer *transfer)
{
    static const char version[] = "HTTP/1.1 ";
    if (!receive_line(transfer))
        return false;
    transfer->length = -1;
    transfer->closes = strncmp(transfer->line, "HTTP/1.0 ", strlen(version)) == 0;
    bool is_http = transfer->closes || strncmp(transfer->line, version, strlen(version)) == 0;
    int64_t status = is_http ? parse_count(transfer->line + strlen(version), 10) : -1;
    if (status < STATUS_CONTINUE || status > 599)
        return fail_as_malformed(transfer);
    transfer->exchange->status = (int)status;
    return receive_headers(transfer);
}

static bool receive_bytes(struct transfer *transfer, int64_t bytes)
{
    struct http_exchange *exchange = transfer->exchange;
    FILE *stream = exchange->download && exchange->status / 100 == 2 ? exchange->download : exchange->answer;
    if (bytes < 0)
        return fail_as_malformed(transfer);
    if (stream == exchange->answer && bytes > DAEMON_REPLY_BYTES_MAX - exchange->bytes)
        return FAIL(transfer->error, ERROR_SYSTEM, "the answer is too long to be a daemon's");
    while (bytes > 0 && receive_some(transfer)) {
        size_t count = (size_t)min64(bytes, (int64_t)(transfer->end - transfer->start));
        if ((exchange->our_fault = fwrite(transfer->received + transfer->start, 1, count, stream) != count))
            return FAIL(transfer->error, ERROR_SYSTEM, "cannot write the answer: %m");
        transfer->start += count;
        exchange->bytes += (int64_t)count;
        bytes -= (int64_t)count;
    }
    return bytes == 0;
}

/* A daemon states the length, but a proxy in front of it may send chunks. With neither, an answer that is cut
 * short would pass for whole. */
static bool receive_body(struct transfer *transfer)
{
    if (!transfer->chunked)
        return receive_bytes(transfer, transfer->length);
    while (receive_line(transfer)) {
        int64_t bytes = parse_count(transfer->line, 16);
        if (bytes == 0)
            return receive_headers(transfer);
        if (!receive_bytes(transfer, bytes) || !receive_line(transfer))
            break;
    }
    return false;
}

static bool await_head(struct transfer *transfer)
{
    double stall_seconds = transfer->stall_seconds;
    transfer->stall_seconds = INFINITY;
    bool received = receive_head(transfer);
    transfer->stall_seconds = stall_seconds;
    return received;
}

static bool upload(struct transfer *transfer)
{
    if (!receive_head(transfer))
        return false;
    if (transfer->exchange->status != STATUS_CONTINUE)
        return transfer->closes = true; /* as the body that was announced never follows */
    if (send_upload(transfer))
        return await_head(transfer);
    struct error cause = *transfer->error;
    return !transfer->exchange->our_fault &&
           FAIL(transfer->error, cause.code, "%s; the file may be over the daemon's limit on uploads",
                cause.message);
}

bool http_exchange(struct connection *connection, struct http_exchange *exchange, struct error *error)
{
    struct transfer transfer = {connection, exchange, error,
                                .stall_seconds = isinf(exchange->deadline) ? PATIENCE_SECONDS : INFINITY};
    bool whole = send_request(&transfer) && (exchange->upload ? upload(&transfer) : await_head(&transfer)) &&
                 receive_body(&transfer);
    connection->reusable = whole && !transfer.closes;
    return whole;
}
