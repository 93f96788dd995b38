#include "client/lib/daemon_client.h"

#include "client/lib/daemon_http.h"
#include "client/lib/daemon_socket.h"
#include "profiler/json/advice.h"
#include "profiler/json/request.h"
#include "profiler/json/timings.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLANNER_TIMEOUT_SECONDS 0.25
/* When all the ranks of a job ask at once, the last waits for the others. */
#define PATIENCE_SECONDS 1.5
#define PATIENCE_SECONDS_PER_RANK 0.005
#define PATIENCE_SECONDS_MAX 5.0

enum { PLANNER_REPLY_BYTES_MAX = 256 * 1024 };

struct terms {
    long reply_bytes_max;
    double timeout_seconds;
    double
        patience_seconds; /* with a busy daemon, before the timeout starts again for its answer; 0 for none */
};

int daemon_client_paths(char paths[SOCKET_PATHS_MAX][SOCKET_PATH_BYTES])
{
    const char *named = secure_getenv("SPMV_SOCKET");
    if (!named || !*named)
        return socket_default_paths(paths);
    return strcmp(named, "none") != 0 &&
           snprintf(paths[0], SOCKET_PATH_BYTES, "%s", named) < SOCKET_PATH_BYTES;
}

bool daemon_client_open(struct daemon_client *client)
{
    *client = (struct daemon_client){0};
    char paths[SOCKET_PATHS_MAX][SOCKET_PATH_BYTES];
    int count = daemon_client_paths(paths);
    if (count == 0)
        return false;

    for (int i = 0; i < count; i++) {
        struct stat status;
        if (stat(paths[i], &status) == 0 && S_ISSOCK(status.st_mode))
            memcpy(client->sockets[client->socket_count++], paths[i], SOCKET_PATH_BYTES);
    }
    memcpy(client->path, client->socket_count ? client->sockets[0] : paths[0], SOCKET_PATH_BYTES);
    return client->socket_count > 0;
}

/* A socket left by a daemon that was killed must not hide the next one. */
int daemon_client_connect(struct daemon_client *client, double deadline, struct error *error)
{
    error_set(error, ERROR_SYSTEM, "no daemon is running");
    for (int i = 0; i < client->socket_count; i++) {
        int connection = daemon_socket_connect(client->sockets[i], deadline, error);
        if (connection >= 0) {
            memcpy(client->path, client->sockets[i], SOCKET_PATH_BYTES);
            return connection;
        }
    }
    return -1;
}

static json_t *exchange(struct daemon_client *client, const char *target, const json_t *body,
                        struct terms terms, struct error *error)
{
    double deadline = clock_seconds() + terms.timeout_seconds;
    int connection = daemon_client_connect(client, deadline, error);
    if (connection < 0)
        return NULL;
    bool goes_on = daemon_http_send(connection, body ? "POST" : "GET", target, body, deadline, error);
    if (goes_on && terms.patience_seconds > 0) {
        goes_on =
            daemon_socket_await(connection, terms.timeout_seconds, clock_seconds() + terms.patience_seconds);
        deadline = clock_seconds() + terms.timeout_seconds;
    }
    json_t *answer = goes_on ? daemon_http_receive(connection, terms.reply_bytes_max, deadline, error) : NULL;
    close(connection);
    return answer;
}

static json_t *exchange_neutrally(struct daemon_client *client, const char *target, const json_t *body,
                                  struct terms terms, struct error *error)
{
    /* jansson reads and writes numbers through the locale. */
    locale_t neutral = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!neutral) {
        error_set(error, ERROR_NO_MEMORY, "out of memory for a request to the daemon");
        return NULL;
    }
    locale_t callers = uselocale(neutral);
    json_t *answer = exchange(client, target, body, terms, error);
    uselocale(callers);
    freelocale(neutral);
    return answer;
}

json_t *daemon_client_request(struct daemon_client *client, const char *target, const json_t *body,
                              double timeout_seconds, struct error *error)
{
    return exchange_neutrally(client, target, body,
                              (struct terms){DAEMON_REPLY_BYTES_MAX, timeout_seconds, 0}, error);
}

/* Takes over `body`, which may be NULL for lack of memory. */
static json_t *post_for_planner(struct daemon_client *client, const char *target, json_t *body,
                                double patience_seconds)
{
    struct terms terms = {PLANNER_REPLY_BYTES_MAX, PLANNER_TIMEOUT_SECONDS, patience_seconds};
    json_t *answer = body ? exchange_neutrally(client, target, body, terms, NULL) : NULL;
    json_decref(body);
    return answer;
}

static bool ask(void *client, const struct request *request, struct advice *advice)
{
    /* Each alternative lengthens the wait, and only long trials get far down the list. */
    enum { CALLS_FOR_LONG_TRIALS = 5000 };
    char target[64];
    snprintf(target, sizeof target, "/v1/recommend?brief&alternatives=%d",
             request->calls >= CALLS_FOR_LONG_TRIALS ? ALTERNATIVES_MAX : ALTERNATIVES_DEFAULT);
    double patience_seconds =
        fmin(PATIENCE_SECONDS + PATIENCE_SECONDS_PER_RANK * request->share.ranks, PATIENCE_SECONDS_MAX);
    json_t *answer = post_for_planner(client, target, request_to_json(request), patience_seconds);
    bool valid = answer && advice_from_json(answer, request, advice, NULL);
    json_decref(answer);
    return valid;
}

static void report(void *client, const struct request *request, const struct timing *timings, int count)
{
    json_decref(post_for_planner(client, "/v1/timings", timings_to_json(request, timings, count), 0));
}

static bool is_present(void *context)
{
    struct daemon_client *client = context;
    return client->socket_count > 0 || daemon_client_open(client);
}

struct advisor daemon_client_advisor(struct daemon_client *client)
{
    return (struct advisor){.is_present = is_present, .ask = ask, .report = report, .context = client};
}
