#include "client/command/transport/remote.h"

#include "client/lib/daemon_client.h"
#include "client/lib/daemon_socket.h"
#include "profiler/json/error.h"
#include "profiler/machine/probe/topology.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { STATUS_UNAUTHORIZED = 401, STATUS_NOT_FOUND = 404 };

/* A command has one daemon, so what is known of it is the process's. */
static struct daemon_client local;
static struct ucred peer;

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
        daemon_socket_receive(connection, &(char){0}, 1, deadline, NULL);
        close(connection);
        return;
    }
}

bool remote_find(void)
{
    if (server_url())
        return true;
    await_start();
    return daemon_client_open(&local);
}

bool remote_require(struct error *error)
{
    if (local.socket_count > 0 || remote_find())
        return true;
    return *local.path ? FAIL(error, ERROR_SYSTEM,
                              "this needs a daemon, and none is at %s; start one with 'spmvd &'", local.path)
                       : FAIL(error, ERROR_SYSTEM, "this needs a daemon, but SPMV_SOCKET names none");
}

const char *remote_address(void)
{
    return server_url() ? server_url() : local.path;
}

uid_t remote_owner(void)
{
    return peer.uid;
}

void remote_do_without(const struct error *error)
{
    say("%s%s", server_url() ? "" : "warning: ", error->message);
    if (server_url())
        exit(EXIT_FAILURE);
}

bool remote_check_alike(struct error *error)
{
    if (!server_url())
        return true;
    json_auto_t *twin = remote_request("GET", "/v1/machine", NULL, error);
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
    return alike;
}

static bool socket_exchange(struct http_exchange *exchange, struct error *error)
{
    double deadline = isinf(exchange->deadline) ? clock_seconds() + PATIENCE_SECONDS : exchange->deadline;
    struct connection connection = {daemon_client_connect(&local, deadline, error), daemon_socket_send,
                                    daemon_socket_receive, .prefix = "",
                                    .headers = "Host: localhost\r\nConnection: close\r\n"};
    if (connection.socket < 0)
        return false;
    getsockopt(connection.socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    bool answered = http_exchange(&connection, exchange, error);
    close(connection.socket);
    return answered;
}

/* A status of 4xx is left out, as it means nothing to someone who typed a command. */
static void take_refusal(int status, const json_t *problem, struct error *error)
{
    const char *detail = json_string_value(json_object_get(problem, "detail"));
    if (status / 100 == 3)
        error_set(error, ERROR_SYSTEM, "%s answers with a redirect, which is not followed", remote_address());
    else if (!detail || status / 100 == 2)
        error_set(error, ERROR_SYSTEM, "%s answered %d, and not as a daemon does", remote_address(), status);
    else if (status / 100 != 4)
        error_set(error, ERROR_SYSTEM, "the daemon answered %d: %s", status, detail);
    else
        error_from_json(problem,
                        status == STATUS_NOT_FOUND      ? ERROR_NOT_FOUND
                        : status == STATUS_UNAUTHORIZED ? ERROR_NEEDS_TOKEN
                                                        : ERROR_INVALID,
                        error);
    if (error->code == ERROR_NO_MEMORY)
        error->code = ERROR_SYSTEM; /* this process's limits are not to blame */
    if (error->code == ERROR_NEEDS_TOKEN && server_url())
        error_set(error, error->code, "%s; spmv takes a token from --token-file or SPMV_TOKEN", detail);
}

static json_t *interpret(const struct http_exchange *exchange, const char *text, size_t bytes,
                         struct error *error)
{
    bool succeeded = exchange->status / 100 == 2;
    if (succeeded && exchange->download)
        return json_integer(exchange->bytes);
    json_t *json = json_loadb(text, bytes, 0, NULL);
    if (succeeded && json_is_object(json))
        return json;
    take_refusal(exchange->status, json, error);
    json_decref(json);
    return NULL;
}

json_t *remote_call(struct remote_call call, struct error *error)
{
    char *question = call.body ? json_dumps(call.body, JSON_COMPACT) : NULL, *text = NULL;
    size_t bytes = 0;
    FILE *stream = question || !call.body ? open_memstream(&text, &bytes) : NULL;
    json_decref(call.body);
    bool ready = stream ? remote_require(error)
                        : FAIL(error, ERROR_NO_MEMORY, "out of memory for a request to the daemon");
    double seconds = call.patience_seconds > 0 ? call.patience_seconds : PATIENCE_SECONDS;
    if (server_url())
        seconds = fmax(seconds, PATIENCE_SECONDS);
    struct http_exchange exchange = {call.method,
                                     call.target,
                                     question,
                                     call.upload,
                                     call.download,
                                     stream,
                                     .deadline =
                                         call.upload || call.download ? INFINITY : clock_seconds() + seconds};
    bool answered = ready && (server_url() ? server_exchange : socket_exchange)(&exchange, error);
    if (stream)
        fclose(stream);
    json_t *answer = answered ? interpret(&exchange, text, bytes, error) : NULL;
    free(question);
    free(text);
    return answer;
}

json_t *remote_upload(const char *target, const char *path, struct error *error)
{
    bool is_piped = is_dash(path);
    int file = is_piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct error cause;
    json_t *answer = NULL;
    if (file < 0) {
        error_set(&cause, ERROR_SYSTEM, "%m");
    } else {
        answer = remote_call((struct remote_call){"POST", target, .upload = &file}, &cause);
        close(file);
    }
    if (!answer) /* the daemon knows the file by another name, if it names it at all */
        error_set(error, cause.code, "%s%s%s", is_piped ? "standard input" : path,
                  cause.file_bytes ? "" : ": ", cause.message + cause.file_bytes);
    return answer;
}

bool remote_download(FILE *stream, const void *context, struct error *error)
{
    const struct download *download = context;
    json_auto_t *bytes =
        remote_call((struct remote_call){"GET", download->target, .download = stream}, error);
    if (download->bytes)
        *download->bytes = json_integer_value(bytes);
    return bytes != NULL;
}

bool target_add(struct target *target, const char *name, const char *value)
{
    if (!value)
        return true;
    size_t used = strlen(target->text), room = sizeof target->text;
    if (used + strlen(name) + 3 * strlen(value) + sizeof "?=" > room)
        return false;
    used += snprintf(target->text + used, room - used, "%c%s=", strchr(target->text, '?') ? '&' : '?', name);
    for (; *value; value++)
        used += snprintf(target->text + used, room - used, "%%%02X", (unsigned char)*value);
    return true;
}

bool target_add_count(struct target *target, const char *name, int64_t count)
{
    return count == 0 || target_add(target, name, phrase("%" PRId64, count).text);
}

int64_t member_integer(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

double member_number(const json_t *object, const char *name)
{
    return json_number_value(json_object_get(object, name));
}

bool member_holds(const json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

struct phrase member_text(const json_t *object, const char *name)
{
    return spell_text(json_string_value(json_object_get(object, name)));
}

struct phrase member_count(const json_t *object, const char *name)
{
    return spell_count(member_integer(object, name));
}

struct phrase member_percent(const json_t *object, const char *name, int decimals)
{
    const json_t *share = json_object_get(object, name);
    return json_is_number(share) ? phrase("%.*f%%", decimals, 100 * json_number_value(share)) : phrase("-");
}
