#include "client/command/transport/remote.h"

#include "client/command/transport/remote_server.h"
#include "client/lib/daemon_http.h"
#include "client/lib/daemon_socket.h"
#include "kernels/base/numbers.h"
#include "profiler/machine/probe/topology.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Loading a model or stopping a worker can take a while on a loaded node. */
#define PATIENCE_SECONDS 60.0

/* A daemon that is still starting would pass for none, and what the command has measured would be lost. */
static void await_start(void)
{
    char paths[SOCKET_PATHS_MAX][SOCKET_PATH_BYTES], starting[sizeof paths + sizeof STARTING_ENDING];
    int count = daemon_client_paths(paths);
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    for (int i = 0; i < count; i++) {
        bool fits = snprintf(starting, sizeof starting, "%s" STARTING_ENDING, paths[i]) < SOCKET_PATH_BYTES;
        int connection = fits ? daemon_socket_connect(starting, deadline, NULL) : -1;
        if (connection < 0)
            continue;
        daemon_socket_receive(connection, &(char){0}, 1, 0, deadline, NULL);
        close(connection);
        return;
    }
}

bool remote_find(struct daemon_client *client)
{
    *client = (struct daemon_client){0};
    if (server_url())
        return true;
    await_start();
    return daemon_client_open(client);
}

const char *remote_address(const struct daemon_client *client)
{
    return server_url() ? server_url() : client->path;
}

void remote_do_without(const struct error *error)
{
    say("%s%s", server_url() ? "" : "warning: ", error->message);
    if (server_url())
        exit(EXIT_FAILURE);
}

json_t *remote_ask(struct daemon_client *client, const char *target, const json_t *body,
                   double timeout_seconds, struct error *error)
{
    struct server_exchange exchange = {body ? "POST" : "GET", target,
                                       .seconds = fmax(timeout_seconds, PATIENCE_SECONDS)};
    return server_url() ? server_request(exchange, body, error)
                        : daemon_client_request(client, target, body, timeout_seconds, error);
}

bool remote_check_alike(struct error *error)
{
    if (!server_url())
        return true;
    json_t *twin = remote_ask(NULL, "/v1/machine", NULL, 0, error);
    const char *its_key = json_string_value(json_object_get(twin, "key"));
    struct topology topology = {0};
    char key[MACHINE_KEY_BYTES];
    bool alike = twin && topology_load(&topology, NULL, error);
    if (alike) {
        topology_key(&topology, isa_detect(), key);
        alike =
            (its_key && strcmp(key, its_key) == 0) || FAIL(error, ERROR_NOT_APPLICABLE,
                                                           "this measures this host, and %s is another kind "
                                                           "of machine; leave out --server and SPMV_SERVER",
                                                           server_url());
    }
    topology_free(&topology);
    json_decref(twin);
    return alike;
}

bool remote_open(struct daemon_client *client, struct error *error)
{
    if (remote_find(client))
        return true;
    return *client->path
               ? FAIL(error, ERROR_SYSTEM, "this needs a daemon, and none is at %s; start one with 'spmvd &'",
                      client->path)
               : FAIL(error, ERROR_SYSTEM, "this needs a daemon, but SPMV_SOCKET names none");
}

/* The status means nothing to someone who typed a command. */
static json_t *without_status(json_t *answer, struct error *error)
{
    static const char preamble[] = "the daemon answered 4xx: ";
    if (!answer && error->code == ERROR_INVALID) {
        const char *reason = error->message + strlen(preamble);
        memmove(error->message, reason, strlen(reason) + 1);
    }
    return answer;
}

static json_t *receive(int connection, double deadline, struct error *error)
{
    return without_status(daemon_http_receive(connection, DAEMON_REPLY_BYTES_MAX, deadline, error), error);
}

json_t *remote_request(struct daemon_client *client, const char *method, const char *target, json_t *body,
                       struct error *error)
{
    if (server_url()) {
        json_t *answer = server_request((struct server_exchange){method, target, .seconds = PATIENCE_SECONDS},
                                        body, error);
        json_decref(body);
        return without_status(answer, error);
    }
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    int connection = daemon_client_connect(client, deadline, error);
    json_t *answer = connection >= 0 && daemon_http_send(connection, method, target, body, deadline, error)
                         ? receive(connection, deadline, error)
                         : NULL;
    if (connection >= 0)
        close(connection);
    json_decref(body);
    return answer;
}

bool target_add(struct target *target, const char *name, const char *value)
{
    size_t used = strlen(target->text), room = sizeof target->text;
    if (used + strlen(name) + 3 * strlen(value) + sizeof "?=" > room)
        return false;
    used += snprintf(target->text + used, room - used, "%c%s=", strchr(target->text, '?') ? '&' : '?', name);
    for (; *value; value++)
        used += snprintf(target->text + used, room - used, "%%%02X", (unsigned char)*value);
    return true;
}

static bool send_bytes(int connection, const char *data, size_t bytes, struct error *error)
{
    return daemon_socket_send(connection, data, bytes, clock_seconds() + PATIENCE_SECONDS, error);
}

/* In chunks, since a pipe has no length. Sets `unreadable` if it was the file that failed. */
static bool send_file(int connection, int file, bool *unreadable, struct error *error)
{
    static char chunk[1 << 18];
    for (ssize_t bytes = 1; bytes > 0;) {
        bytes = TEMP_FAILURE_RETRY(read(file, chunk, sizeof chunk));
        if ((*unreadable = bytes < 0))
            return FAIL(error, ERROR_SYSTEM, "%m");
        struct phrase size = phrase("%zx\r\n", (size_t)bytes);
        if (!send_bytes(connection, size.text, strlen(size.text), error) ||
            !send_bytes(connection, chunk, (size_t)bytes, error) || !send_bytes(connection, "\r\n", 2, error))
            return false;
    }
    return true;
}

/* Whether the daemon has answered the headers with 100 Continue, which is then consumed. */
static bool is_invited(int connection, double deadline)
{
    static const char invitation[] = "HTTP/1.1 100 Continue\r\n\r\n";
    char start[sizeof invitation - 1];
    return daemon_socket_receive(connection, start, sizeof start, MSG_PEEK, deadline, NULL) == sizeof start &&
           memcmp(start, invitation, sizeof start) == 0 &&
           daemon_socket_receive(connection, start, sizeof start, 0, deadline, NULL) == sizeof start;
}

/* Asking first spares sending gigabytes to a daemon that will refuse the caller. */
static json_t *upload_on(int connection, const char *target, int file, double deadline, struct error *error)
{
    static const char headers[] =
        "Content-Type: application/octet-stream\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\n";
    if (!daemon_http_send_head(connection, "POST", target, headers, deadline, error))
        return NULL;
    if (!is_invited(connection, deadline))
        return receive(connection, deadline, error);
    bool unreadable = false;
    if (send_file(connection, file, &unreadable, error))
        return receive(connection, INFINITY, error);
    if (!unreadable) {
        struct error cause = *error;
        error_set(error, cause.code, "%s; the file may be over the daemon's limit on uploads", cause.message);
    }
    return NULL;
}

json_t *remote_upload(struct daemon_client *client, const char *target, int file, struct error *error)
{
    if (server_url())
        return without_status(
            server_request((struct server_exchange){"POST", target, .file = &file}, NULL, error), error);
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    int connection = daemon_client_connect(client, deadline, error);
    if (connection < 0)
        return NULL;
    json_t *answer = upload_on(connection, target, file, deadline, error);
    close(connection);
    return answer;
}

/* Consumes the head of a successful answer, and gives the length of its body. */
static bool receive_head(int connection, int64_t *bytes, struct error *error)
{
    static const char success[] = "HTTP/1.1 200 ", length_name[] = "\r\nContent-Length:", gap[] = "\r\n\r\n";
    char head[4096] = "";
    /* The daemon may have a large file to make first. */
    size_t used = daemon_socket_receive(connection, head, strlen(success), MSG_PEEK, INFINITY, error);
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    if (used == 0)
        return false;
    if (strcmp(head, success) != 0) {
        error_set(error, ERROR_SYSTEM, "the daemon's answer is not a file");
        json_decref(receive(connection, deadline, error));
        return false;
    }
    for (used = 0; used < sizeof head - 1 && !strstr(head, gap); used++)
        if (!daemon_socket_receive(connection, head + used, 1, 0, deadline, error))
            return false;
    const char *length = strcasestr(head, length_name);
    *bytes = length && strstr(head, gap) ? strtoll(length + strlen(length_name), NULL, 10) : -1;
    return *bytes >= 0 || FAIL(error, ERROR_SYSTEM, "the daemon's answer does not state its length");
}

static bool receive_body(int connection, int64_t bytes, FILE *stream, struct error *error)
{
    char chunk[1 << 16];
    while (bytes > 0) {
        size_t received = daemon_socket_receive(connection, chunk, (size_t)min64(bytes, sizeof chunk), 0,
                                                clock_seconds() + PATIENCE_SECONDS, error);
        if (received == 0)
            return false;
        if (fwrite(chunk, 1, received, stream) != received)
            return FAIL(error, ERROR_SYSTEM, "cannot write the answer: %m");
        bytes -= (int64_t)received;
    }
    return true;
}

bool remote_download(struct daemon_client *client, const char *target, FILE *stream, int64_t *bytes,
                     struct error *error)
{
    if (server_url()) {
        struct server_exchange exchange = {"GET", target, .success = stream, .bytes_max = INT64_MAX};
        bool fetched = server_fetch(&exchange, error);
        *bytes = exchange.bytes;
        return fetched || without_status(NULL, error);
    }
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    int connection = daemon_client_connect(client, deadline, error);
    if (connection < 0)
        return false;
    bool received = daemon_http_send(connection, "GET", target, NULL, deadline, error) &&
                    receive_head(connection, bytes, error) && receive_body(connection, *bytes, stream, error);
    close(connection);
    return received;
}

int64_t member_integer(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

double member_number(const json_t *object, const char *name)
{
    return json_number_value(json_object_get(object, name));
}

struct phrase member_text(const json_t *object, const char *name)
{
    const char *value = json_string_value(json_object_get(object, name));
    struct phrase text = phrase("%s", value ? value : "");
    for (char *c = text.text; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    return text;
}
