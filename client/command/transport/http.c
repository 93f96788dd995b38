#include "client/command/transport/http.h"

#include "client/command/cli/output.h"
#include "client/lib/daemon_client.h"
#include "client/lib/daemon_http.h"
#include "kernels/base/numbers.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_CONTINUE = 100 };

struct transfer {
    struct connection *connection;
    struct http_exchange *exchange;
    struct error *error;
    struct http_reply reply; /* whose limits on waiting hold for sending too */
};

static bool send_bytes(struct transfer *transfer, const char *data, size_t bytes)
{
    struct connection *connection = transfer->connection;
    return connection->send(connection->socket, data, bytes, http_step_deadline(&transfer->reply),
                            transfer->error);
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
    char head[HTTP_LINE_BYTES];
    snprintf(head, sizeof head, "%s %s%s HTTP/1.1\r\n%sContent-Type: %s\r\n\r\n", exchange->method,
             transfer->connection->prefix, exchange->target, transfer->connection->headers, framing.text);
    return send_text(transfer, head) && send_text(transfer, json);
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

static bool receive_bytes(struct transfer *transfer, int64_t bytes)
{
    struct http_exchange *exchange = transfer->exchange;
    FILE *stream =
        exchange->download && transfer->reply.status / 100 == 2 ? exchange->download : exchange->answer;
    if (bytes < 0)
        return http_fail_as_malformed(transfer->error);
    if (stream == exchange->answer && bytes > DAEMON_REPLY_BYTES_MAX - exchange->bytes)
        return FAIL(transfer->error, ERROR_SYSTEM, "the answer is too long to be a daemon's");
    char piece[1 << 16];
    for (size_t count;
         bytes > 0 && (count = http_read_bytes(&transfer->reply, piece, min64(bytes, sizeof piece)));) {
        if ((exchange->our_fault = fwrite(piece, 1, count, stream) != count))
            return FAIL(transfer->error, ERROR_SYSTEM, "cannot write the answer: %m");
        exchange->bytes += (int64_t)count;
        bytes -= (int64_t)count;
    }
    return bytes == 0;
}

/* A daemon states the length, but a proxy in front of it may send chunks. With neither, an answer that is cut
 * short would pass for whole. */
static bool receive_body(struct transfer *transfer)
{
    if (!transfer->reply.chunked)
        return receive_bytes(transfer, transfer->reply.length);
    while (http_read_line(&transfer->reply)) {
        int64_t bytes = http_parse_count(transfer->reply.line, 16);
        if (bytes == 0)
            return http_read_headers(&transfer->reply);
        if (!receive_bytes(transfer, bytes) || !http_read_line(&transfer->reply))
            break;
    }
    return false;
}

static bool await_head(struct transfer *transfer)
{
    double stall_seconds = transfer->reply.stall_seconds;
    transfer->reply.stall_seconds = INFINITY;
    bool received = http_read_head(&transfer->reply);
    transfer->reply.stall_seconds = stall_seconds;
    return received;
}

static bool upload(struct transfer *transfer)
{
    if (!http_read_head(&transfer->reply))
        return false;
    if (transfer->reply.status != STATUS_CONTINUE)
        return transfer->reply.closes = true; /* as the body that was announced never follows */
    if (send_upload(transfer))
        return await_head(transfer);
    struct error cause = *transfer->error;
    return !transfer->exchange->our_fault &&
           FAIL(transfer->error, cause.code, "%s; the file may be over the daemon's limit on uploads",
                cause.message);
}

bool http_exchange(struct connection *connection, struct http_exchange *exchange, struct error *error)
{
    struct transfer transfer = {connection,
                                exchange,
                                error,
                                {connection->socket, connection->receive, exchange->deadline,
                                 isinf(exchange->deadline) ? PATIENCE_SECONDS : INFINITY, .error = error}};
    bool whole = send_request(&transfer) && (exchange->upload ? upload(&transfer) : await_head(&transfer)) &&
                 receive_body(&transfer);
    exchange->status = transfer.reply.status;
    connection->reusable = whole && !transfer.reply.closes;
    return whole;
}
