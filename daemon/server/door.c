#include "daemon/server/door.h"

#include "daemon/caller.h"
#include "daemon/server/exchange.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <microhttpd.h>
#include <stdlib.h>

#define TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

/* The buffer bounds a request's headers. The library would map a larger one afresh for each connection. */
enum { BUFFER_BYTES = 32 << 10, ACCEPTS_AT_ONCE = 32 };

static struct link *link_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **link,
                          enum MHD_ConnectionNotificationCode change)
{
    struct door *door = context;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        struct caller caller = caller_identify(socket, NO_GROUP);
        if (!caller.known && door->service->is_personal && caller_is_own_user(socket))
            caller = caller_owner();
        struct link *opened = *link = link_open(door->links, socket, door->tls, caller_user(&caller));
        if (opened)
            opened->from_owner = caller.owns_daemon;
        else
            shutdown(socket, SHUT_RDWR);
    } else if (*link) {
        link_close(*link);
        *link = NULL;
    }
}

static void *on_first_line(void *context, const char *target, struct MHD_Connection *connection)
{
    (void)context, (void)target;
    struct link *link = link_of(connection);
    if (!link)
        return NULL;
    if (link->encrypted)
        link->session = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
    link_enter(link, STAGE_HEADERS, 0);
    return NULL;
}

/* Called once for the headers, once for each piece of the body, and then until it has queued an answer. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *data, size_t *bytes,
                                  void **state)
{
    (void)version;
    struct exchange *exchange = *state;
    if (exchange)
        return (*bytes ? exchange_take(exchange, data, bytes) : exchange_conclude(exchange)) ? MHD_YES
                                                                                             : MHD_NO;
    struct door *door = context;
    struct link *link = link_of(connection);
    if (!link || !(*state = exchange = malloc(sizeof *exchange)))
        return MHD_NO;
    *exchange = (struct exchange){
        .service = door->service, .crew = door->crew, .connection = connection, .link = link};
    return exchange_begin(exchange, method, path) ? MHD_YES : MHD_NO;
}

static void on_completion(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode reason)
{
    (void)connection;
    struct door *door = context;
    if (reason == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED)
        traffic_count_refusal(door->links->accounts.traffic, LIMIT(idle_seconds));
    if (*state)
        exchange_free(*state);
    *state = NULL;
}

bool door_open(struct door *door, struct error *error)
{
    if (fcntl(door->listener, F_SETFL, fcntl(door->listener, F_GETFL) | O_NONBLOCK) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot use the listening socket: %m");
    if (door->tls && MHD_is_feature_supported(MHD_FEATURE_TLS) != MHD_YES)
        return FAIL(error, ERROR_SYSTEM, "this libmicrohttpd was built without TLS");
    struct MHD_OptionItem plain[] = {{MHD_OPTION_END, 0, NULL}};
    struct MHD_OptionItem encrypted[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, door->tls ? door->tls->certificate : NULL},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, door->tls ? door->tls->key : NULL},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END, 0, NULL},
    };
    /* clang-format off */
    door->library = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_NO_LISTEN_SOCKET | MHD_ALLOW_SUSPEND_RESUME | (door->tls ? MHD_USE_TLS : 0),
        0, NULL, NULL, on_request, door,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, door,
        MHD_OPTION_URI_LOG_CALLBACK, on_first_line, door,
        MHD_OPTION_NOTIFY_COMPLETED, on_completion, door,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)BUFFER_BYTES,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_ARRAY, door->tls ? encrypted : plain,
        MHD_OPTION_END);
    /* clang-format on */
    if (!door->library)
        return FAIL(error, ERROR_SYSTEM, "cannot start the HTTP server%s",
                    door->tls ? " with this certificate and key" : "");
    door->events = MHD_get_daemon_info(door->library, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    return true;
}

int door_accept(struct door *door)
{
    for (int count = 0; count < ACCEPTS_AT_ONCE; count++) {
        struct sockaddr_storage address;
        socklen_t bytes = sizeof address;
        int socket =
            accept4(door->listener, (struct sockaddr *)&address, &bytes, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (socket >= 0)
            MHD_add_connection(door->library, socket, (struct sockaddr *)&address, bytes);
        else if (errno != ECONNABORTED && errno != EINTR)
            return errno == EAGAIN ? count : -1;
    }
    return ACCEPTS_AT_ONCE;
}

void door_run(struct door *door)
{
    MHD_run(door->library);
}

double door_slack_seconds(const struct door *door)
{
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    return MHD_get_timeout(door->library, &milliseconds) == MHD_YES ? 1e-3 * (double)milliseconds : INFINITY;
}

void door_close(struct door *door)
{
    if (door->library)
        MHD_stop_daemon(door->library);
}
