#include "daemon/http.h"

#include "daemon/log.h"
#include "daemon/server/door.h"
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

/* After the order to stop: requests are refused, and then connections are cut. */
#define REFUSING_SECONDS 3.0
#define CUTTING_SECONDS 3.75
#define ACCEPT_PAUSE_SECONDS 0.1

enum { DOORS_MAX = 2, QUICK_THREADS_MIN = 2, QUICK_THREADS_MAX = 16, CROWD_CONNECTIONS = 32 };

struct http {
    struct service *service;
    struct crew crew;
    struct links links;
    struct door doors[DOORS_MAX];
    int door_count;
    pthread_t thread;
    double accept_at; /* the end of a pause in accepting */
    bool was_crowded;

    int order_event; /* readable when one of the next two has been set */
    _Atomic bool stopping, ping_wanted;
    int pong_event;
    struct chore ping;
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

static void take_orders(struct http *http)
{
    eventfd_read(http->order_event, &(eventfd_t){0});
    if (!atomic_exchange(&http->ping_wanted, false) || http->ping_is_out)
        return;
    http->ping = (struct chore){.run = do_nothing, .finish = pong, .context = http};
    http->ping_is_out = crew_send(&http->crew, LANE_QUICK, &http->ping, &(uint64_t){0});
}

/* The allocator would keep what a crowd of connections has used. */
static void tidy_memory(struct http *http)
{
    if (http->was_crowded && http->links.count == 0) {
        malloc_trim(0);
        http->was_crowded = false;
    }
    http->was_crowded |= http->links.count >= CROWD_CONNECTIONS;
}

/* Waits for something to do, at most until a time, and does it. */
static void take_turn(struct http *http, double until)
{
    enum {
        ORDERS,
        CHORES,
        LISTENERS,
        CONNECTIONS = LISTENERS + DOORS_MAX,
        WATCHED = CONNECTIONS + DOORS_MAX
    };
    struct pollfd watched[WATCHED] = {
        [ORDERS] = {http->order_event, POLLIN, 0}, [CHORES] = {http->crew.done_event, POLLIN, 0}};
    double now = clock_seconds();
    bool accepts = now >= http->accept_at;
    until = fmin(fmin(until, http->links.next_deadline), accepts ? INFINITY : http->accept_at);
    for (int i = 0; i < DOORS_MAX; i++) {
        const struct door *door = i < http->door_count ? &http->doors[i] : NULL;
        watched[LISTENERS + i] = (struct pollfd){door && accepts ? door->listener : -1, POLLIN, 0};
        watched[CONNECTIONS + i] = (struct pollfd){door ? door->events : -1, POLLIN, 0};
        until = door ? fmin(until, now + door_slack_seconds(door)) : until;
    }
    poll(watched, WATCHED, milliseconds_until(until));

    if (watched[ORDERS].revents)
        take_orders(http);
    if (watched[CHORES].revents)
        crew_collect(&http->crew);
    for (int i = 0; i < http->door_count; i++) {
        if (watched[LISTENERS + i].revents && door_accept(&http->doors[i]) < 0)
            http->accept_at = clock_seconds() + ACCEPT_PAUSE_SECONDS;
        door_run(&http->doors[i]);
    }
    links_expire(&http->links);
    tidy_memory(http);
}

static void drain(struct http *http)
{
    double start = clock_seconds();
    workers_wind_down(&http->service->workers);
    /* These callers came in time, and unless systemd holds the socket nobody else will answer them. */
    for (int i = 0; i < http->door_count; i++) {
        for (int count = 0, more = 1; more > 0 && count < SOMAXCONN; count += more)
            more = door_accept(&http->doors[i]);
        door_run(&http->doors[i]);
    }
    http->accept_at = INFINITY;
    links_drain(&http->links);
    while (http->links.count > 0 && clock_seconds() < start + REFUSING_SECONDS)
        take_turn(http, start + REFUSING_SECONDS);

    workers_stop(&http->service->workers);
    /* What a stuck request's thread uses cannot be freed, so signals.c ends the process if this lasts. */
    for (double cut = start + CUTTING_SECONDS; http->links.count > 0;) {
        bool cuts = clock_seconds() >= cut;
        links_dismiss(&http->links, cuts);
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
    enum { PER_CONNECTION = 3, OTHERS = 128 + UNSEATED_MAX, CONNECTIONS_MIN = 8 };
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

static bool add_door(struct http *http, int listener, const struct tls *tls, struct error *error)
{
    if (listener < 0)
        return true;
    struct door *door = &http->doors[http->door_count++];
    *door = (struct door){.service = http->service,
                          .crew = &http->crew,
                          .links = &http->links,
                          .listener = listener,
                          .tls = tls};
    return door_open(door, error);
}

static bool prepare(struct http *http, struct error *error)
{
    struct service *service = http->service;
    http->links = (struct links){.next_deadline = INFINITY,
                                 .accounts = {.limits = &service->limits,
                                              .connections_max = provide_descriptors(&service->limits),
                                              .traffic = traffic_create(route_count())}};
    TAILQ_INIT(&http->links.all);
    http->order_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    http->pong_event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int threads = (int)max64(QUICK_THREADS_MIN, min64(service->share.threads, QUICK_THREADS_MAX));
    return crew_open(&http->crew, threads, error) &&
           ((http->links.accounts.traffic && http->order_event >= 0 && http->pong_event >= 0) ||
            FAIL(error, ERROR_SYSTEM, "cannot start the HTTP server: %m"));
}

static void dismantle(struct http *http)
{
    for (int i = 0; i < http->door_count; i++)
        door_close(&http->doors[i]);
    crew_close(&http->crew);
    if (http->order_event >= 0)
        close(http->order_event);
    if (http->pong_event >= 0)
        close(http->pong_event);
    free(http->links.accounts.traffic);
    free(http);
}

struct http *http_start(struct service *service, int unix_listener, int tcp_listener, struct error *error)
{
    struct http *http = calloc(1, sizeof *http);
    if (!http) {
        error_set(error, ERROR_NO_MEMORY, "out of memory for the HTTP server");
        return NULL;
    }
    http->service = service;
    if (prepare(http, error) && add_door(http, unix_listener, NULL, error) &&
        add_door(http, tcp_listener, service->tls.certificate ? &service->tls : NULL, error) &&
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
    eventfd_write(http->order_event, 1);
    double until = clock_seconds() + seconds;
    struct pollfd answer = {.fd = http->pong_event, .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&answer, 1, milliseconds_until(until))) > 0;
}

void http_stop(struct http *http)
{
    if (!http)
        return;
    http->stopping = true;
    eventfd_write(http->order_event, 1);
    pthread_join(http->thread, NULL);
    dismantle(http);
}
