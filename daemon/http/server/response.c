#include "daemon/http/server/response.h"

#include <gnutls/gnutls.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define CONTENT_POLICY                                                                                       \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "                  \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

enum { HEADERS_COUNT = 10, DISPOSITION_BYTES = 160 };

struct headers {
    struct {
        const char *name, *value; /* one without a value is left out */
    } rows[HEADERS_COUNT];
};

static const char *content_type(const struct reply *reply)
{
    if (reply->content_type)
        return reply->content_type;
    return reply->status < HTTP_BAD_REQUEST ? "application/json" : "application/problem+json";
}

static struct headers list_headers(const struct reply *reply, const struct envelope *envelope,
                                   const char *disposition)
{
    bool is_passing = reply->status == HTTP_TOO_MANY_REQUESTS || reply->status == HTTP_SERVICE_UNAVAILABLE;
    return (struct headers){{
        {"Content-Type", content_type(reply)},
        {"Cache-Control", envelope->is_public ? "no-cache" : "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Content-Security-Policy", CONTENT_POLICY},
        {"Content-Disposition", disposition},
        {"Allow", reply->status == HTTP_METHOD_NOT_ALLOWED ? envelope->allow : NULL},
        {"WWW-Authenticate", reply->status == HTTP_UNAUTHORIZED ? "Bearer realm=\"spmvd\"" : NULL},
        {"Retry-After", is_passing ? "1" : NULL},
        {"Connection", envelope->closes ? "close" : NULL},
    }};
}

static bool measure(struct reply *reply)
{
    if (reply->file) {
        off_t bytes = lseek(reply->file, 0, SEEK_END);
        reply->bytes = (size_t)bytes;
        return bytes >= 0;
    }
    if (!reply->text && !(reply->text = json_dumps(reply->json, REPLY_INDENTED)))
        return false;
    if (reply->bytes == 0) {
        reply->bytes = strlen(reply->text);
        if (!reply->content_type)
            reply->text[reply->bytes++] = '\n';
    }
    return true;
}

void response_render(struct reply *reply)
{
    if (!measure(reply)) {
        reply_free(reply);
        *reply = reply_problem(HTTP_SERVICE_UNAVAILABLE, "out of memory for the answer");
        measure(reply);
    }
    json_decref(reply->json);
    reply->json = NULL;
}

static struct MHD_Response *take_content(struct reply *reply)
{
    struct MHD_Response *response = NULL;
    if (reply->file && (response = MHD_create_response_from_fd64(reply->bytes, reply->file)))
        reply->file = 0;
    else if (reply->text &&
             (response = MHD_create_response_from_buffer(reply->bytes, reply->text, MHD_RESPMEM_MUST_FREE)))
        reply->text = NULL;
    return response;
}

bool response_queue(struct MHD_Connection *connection, struct reply *reply, const struct envelope *envelope)
{
    struct MHD_Response *response = take_content(reply);
    if (!response)
        return false;
    char disposition[DISPOSITION_BYTES];
    if (reply->file_name)
        snprintf(disposition, sizeof disposition, "attachment; filename=\"%.128s\"", reply->file_name);
    struct headers headers = list_headers(reply, envelope, reply->file_name ? disposition : NULL);
    bool whole = true;
    for (int i = 0; whole && i < HEADERS_COUNT; i++)
        whole = !headers.rows[i].value ||
                MHD_add_response_header(response, headers.rows[i].name, headers.rows[i].value) == MHD_YES;
    bool queued = whole && MHD_queue_response(connection, reply->status, response) == MHD_YES;
    MHD_destroy_response(response);
    return queued;
}

void response_write_directly(int socket, void *session, const struct reply *problem,
                             const struct envelope *envelope)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = problem->text ? open_memstream(&text, &bytes) : NULL;
    if (!stream)
        return;
    fprintf(stream, "HTTP/1.1 %d %s\r\n", problem->status, MHD_get_reason_phrase_for(problem->status));
    struct headers headers = list_headers(problem, envelope, NULL);
    for (int i = 0; i < HEADERS_COUNT; i++)
        if (headers.rows[i].value)
            fprintf(stream, "%s: %s\r\n", headers.rows[i].name, headers.rows[i].value);
    fprintf(stream, "Content-Length: %zu\r\n\r\n", problem->bytes);
    fwrite(problem->text, 1, problem->bytes, stream);
    bool whole = fclose(stream) == 0;
    if (whole && !session)
        send(socket, text, bytes, MSG_DONTWAIT | MSG_NOSIGNAL);
    else if (whole && gnutls_record_send(session, text, bytes) > 0)
        gnutls_bye(session, GNUTLS_SHUT_WR);
    free(text);
}
