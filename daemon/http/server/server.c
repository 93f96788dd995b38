#include "daemon/http/server/server.h"

#include "daemon/http/server/listener.h"
#include "daemon/process/log.h"
#include "kernels/base/numbers.h"
#include "profiler/core/measure/timing.h"

#include <errno.h>
#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* After the call to stop: requests are refused, and then connections are cut. */
#define REFUSING_SECONDS 3.0
#define CUTTING_SECONDS 3.75
#define ACCEPT_PAUSE_SECONDS 0.1

enum { LISTENERS_MAX = 2, QUICK_THREADS_MIN = 2, QUICK_THREADS_MAX = 16, CROWD_CONNECTIONS = 32 };

struct http {
    const struct application *application;
    struct thread_pool pool;
    struct connections connections;
    struct listener listeners[LISTENERS_MAX];
    int listener_count;
    pthread_t thread;
    double accept_at; /* the end of a pause in accepting */
    double drained_from;
    bool was_crowded;

    int wake_event; /* readable when one of the next two has been set */
    _Atomic bool stopping, ping_wanted;
    int pong_event;
    struct work_item ping;
    bool ping_is_out;
};

static int milliseconds_until(double time)
{
    return isinf(time) ? -1 : (int)ceil(1e3 * fmin(fmax(time - clock_seconds(), 0), 3600));
}

static void do_nothing(void *context)
{
    (void)context;
}

static void pong(void *context)
{
    struct http *http = context;
    http->ping_is_out = false;
    eventfd_write(http->pong_event, 1);
}

static void take_wakeup(struct http *http)
{
    eventfd_read(http->wake_event, &(eventfd_t){0});
    if (!atomic_exchange(&http->ping_wanted, false) || http->ping_is_out)
        return;
    http->ping = (struct work_item){.run = do_nothing, .finish = pong, .context = http};
    http->ping_is_out = thread_pool_submit(&http->pool, LANE_QUICK, &http->ping, &(uint64_t){0});
}

/* The allocator would keep what a crowd of connections has used. */
static void tidy_memory(struct http *http)
{
    if (http->was_crowded && http->connections.count == 0) {
        malloc_trim(0);
        http->was_crowded = false;
    }
    http->was_crowded |= http->connections.count >= CROWD_CONNECTIONS;
}

/* Waits for something to do, at most until a time, and does it. */
static void take_turn(struct http *http, double until)
{
    enum {
        WAKEUP,
        WORK_DONE,
        LISTENERS,
        CONNECTIONS = LISTENERS + LISTENERS_MAX,
        WATCHED = CONNECTIONS + LISTENERS_MAX
    };
    struct pollfd watched[WATCHED] = {
        [WAKEUP] = {http->wake_event, POLLIN, 0}, [WORK_DONE] = {http->pool.done_event, POLLIN, 0}};
    double now = clock_seconds();
    bool accepts = now >= http->accept_at;
    until = fmin(fmin(until, http->connections.next_deadline), accepts ? INFINITY : http->accept_at);
    for (int i = 0; i < LISTENERS_MAX; i++) {
        const struct listener *listener = i < http->listener_count ? &http->listeners[i] : NULL;
        watched[LISTENERS + i] = (struct pollfd){listener && accepts ? listener->socket : -1, POLLIN, 0};
        watched[CONNECTIONS + i] = (struct pollfd){listener ? listener->events : -1, POLLIN, 0};
        until = listener ? fmin(until, now + listener_slack_seconds(listener)) : until;
    }
    poll(watched, WATCHED, milliseconds_until(until));

    if (watched[WAKEUP].revents)
        take_wakeup(http);
    if (watched[WORK_DONE].revents)
        thread_pool_collect(&http->pool);
    for (int i = 0; i < http->listener_count; i++) {
        if (watched[LISTENERS + i].revents && listener_accept(&http->listeners[i]) < 0)
            http->accept_at = clock_seconds() + ACCEPT_PAUSE_SECONDS;
        listener_run(&http->listeners[i]);
    }
    connections_expire(&http->connections);
    tidy_memory(http);
}

static void drain(struct http *http)
{
    double start = http->drained_from = clock_seconds();

    /* These callers came in time, and unless systemd holds the socket nobody else will answer them. */
    for (int i = 0; i < http->listener_count; i++) {
        for (int count = 0, more = 1; more > 0 && count < SOMAXCONN; count += more)
            more = listener_accept(&http->listeners[i]);
        listener_run(&http->listeners[i]);
    }
    http->accept_at = INFINITY;
    connections_drain(&http->connections);
    while (http->connections.count > 0 && clock_seconds() < start + REFUSING_SECONDS)
        take_turn(http, start + REFUSING_SECONDS);
}

static void dismiss(struct http *http)
{
    /* What a stuck request's thread uses cannot be freed, so signals.c ends the process if this lasts. */
    for (double cut = http->drained_from + CUTTING_SECONDS; http->connections.count > 0;) {
        bool cuts = clock_seconds() >= cut;
        connections_dismiss(&http->connections, cuts);
        take_turn(http, cuts ? INFINITY : cut);
    }
}

static void *serve(void *context)
{
    struct http *http = context;
    while (!http->stopping)
        take_turn(http, INFINITY);
    drain(http);
    return NULL;
}

/* Raises the limit on descriptors, and returns how many connections it is enough for. Each may have an upload
 * and a long answer besides its socket. */
static int64_t provide_descriptors(const struct limits *limits)
{
    enum { PER_CONNECTION = 3, OTHERS = 128 + EXCESS_CONNECTIONS_MAX, CONNECTIONS_MIN = 8 };
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    int64_t descriptors = limit.rlim_cur < INT_MAX ? (int64_t)limit.rlim_cur : INT_MAX;
    int64_t connections = max64((descriptors - OTHERS) / PER_CONNECTION, CONNECTIONS_MIN);
    if (connections < limits->connections)
        log_warning("the limit of %" PRId64 " open files allows only %" PRId64 " connections", descriptors,
                    connections);
    return connections;
}

static bool add_listener(struct http *http, int socket, const struct tls *tls, struct error *error)
{
    if (socket < 0)
        return true;
    struct listener *listener = &http->listeners[http->listener_count++];
    *listener = (struct listener){.application = http->application,
                                  .pool = &http->pool,
                                  .connections = &http->connections,
                                  .socket = socket,
                                  .tls = tls};
    return listener_open(listener, error);
}

static struct traffic *traffic_of(const struct route *const *tables)
{
    int count = 0;
    while (route_numbered(tables, count + 1))
        count++;
    struct traffic *traffic = traffic_create(count);
    for (int number = 1; traffic && number <= count; number++) {
        const struct route *route = route_numbered(tables, number);
        traffic->routes[number].method = route->method;
        traffic->routes[number].path = route->path;
    }
    return traffic;
}

static bool prepare(struct http *http, int threads, struct error *error)
{
    const struct limits *limits = &http->application->gate.settings->limits;
    http->connections = (struct connections){.next_deadline = INFINITY,
                                             .accounts = {.limits = limits,
                                                          .connections_max = provide_descriptors(limits),
                                                          .traffic = traffic_of(http->application->routes)}};
    TAILQ_INIT(&http->connections.all);
    http->wake_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    http->pong_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    threads = (int)max64(QUICK_THREADS_MIN, min64(threads, QUICK_THREADS_MAX));
    return thread_pool_open(&http->pool, threads, error) &&
           ((http->connections.accounts.traffic && http->wake_event >= 0 && http->pong_event >= 0) ||
            FAIL(error, ERROR_SYSTEM, "cannot start the HTTP server: %m"));
}

static void dismantle(struct http *http)
{
    for (int i = 0; i < http->listener_count; i++)
        listener_close(&http->listeners[i]);
    thread_pool_close(&http->pool);
    if (http->wake_event >= 0)
        close(http->wake_event);
    if (http->pong_event >= 0)
        close(http->pong_event);
    free(http->connections.accounts.traffic);
    free(http);
}

struct http *http_start(const struct application *application, int threads, struct error *error)
{
    struct http *http = calloc(1, sizeof *http);
    if (!http) {
        error_set(error, ERROR_NO_MEMORY, "out of memory for the HTTP server");
        return NULL;
    }
    http->application = application;
    const struct sockets *sockets = application->gate.sockets;
    if (prepare(http, threads, error) && add_listener(http, sockets->unix_socket, NULL, error) &&
        add_listener(http, sockets->tcp, sockets->tls.certificate ? &sockets->tls : NULL, error) &&
        (pthread_create(&http->thread, NULL, serve, http) == 0 ||
         FAIL(error, ERROR_SYSTEM, "cannot start the HTTP server's thread")))
        return http;
    dismantle(http);
    return NULL;
}

bool http_answers(struct http *http, double seconds)
{
    eventfd_read(http->pong_event, &(eventfd_t){0});
    http->ping_wanted = true;
    eventfd_write(http->wake_event, 1);
    double until = clock_seconds() + seconds;
    struct pollfd answer = {.fd = http->pong_event, .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&answer, 1, milliseconds_until(until))) > 0;
}

void http_drain(struct http *http)
{
    http->stopping = true;
    eventfd_write(http->wake_event, 1);
    pthread_join(http->thread, NULL);
}

void http_stop(struct http *http)
{
    dismiss(http);
    dismantle(http);
}
