#include "daemon/http/server/connections.h"

#include "profiler/core/measure/timing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/socket.h>

/* Closing while a request still arrives would reset the connection, and the answer could be lost. */
#define LINGER_SECONDS 5.0
/* For the first words of a connection that will be refused, or that came as the daemon stops. */
#define GRACE_SECONDS 1.0
/* Deadlines that are closer than this are met by one pass over the connections. */
#define SWEEP_SECONDS 0.1

static void set_deadline(struct connection *connection, double deadline)
{
    connection->deadline = deadline;
    connection->table->next_deadline = fmin(connection->table->next_deadline, deadline);
}

static void end(struct connection *connection)
{
    shutdown(connection->socket, SHUT_RDWR);
    connection->stage = STAGE_ENDED;
}

static void admit(struct connection *connection, struct reply *refusal)
{
    connection->admitted = account_claim(connection->account, RESOURCE_CONNECTIONS, 1, refusal);
    connection->table->excess_count -= connection->admitted;
}

static void release(struct connection *connection)
{
    if (connection->admitted)
        account_charge(connection->account, RESOURCE_CONNECTIONS, -1);
    connection->table->excess_count += connection->admitted;
    connection->admitted = false;
}

static bool awaits_request(const struct connection *connection)
{
    return connection->stage == STAGE_NEW || connection->stage == STAGE_HEADERS ||
           connection->stage == STAGE_BODY;
}

/* Unless room has come free meanwhile. */
static void turn_away(struct connection *connection)
{
    struct reply refusal;
    if (awaits_request(connection)) {
        admit(connection, &refusal);
        if (connection->admitted) {
            connection_enter(connection, connection->stage, 0);
            return;
        }
        connection_interrupt(connection, &refusal);
    }
    end(connection);
}

static void turn_away_oldest(struct connections *connections)
{
    struct connection *connection = TAILQ_FIRST(&connections->all);
    while (connection && (connection->admitted || connection->stage == STAGE_ENDED))
        connection = TAILQ_NEXT(connection, peers);
    if (connection)
        turn_away(connection);
}

struct connection *connection_open(struct connections *connections, int socket, bool encrypted, int64_t user)
{
    struct connection *connection = malloc(sizeof *connection);
    struct account *account = connection ? account_open(&connections->accounts, user) : NULL;
    if (!account) {
        free(connection);
        return NULL;
    }
    *connection = (struct connection){
        .table = connections, .socket = socket, .encrypted = encrypted, .account = account};
    connections->count++;
    connections->excess_count++;
    admit(connection, NULL);
    if (!connection->admitted && connections->excess_count > EXCESS_CONNECTIONS_MAX)
        turn_away_oldest(connections);
    TAILQ_INSERT_TAIL(&connections->all, connection, peers);
    connection_enter(connection, STAGE_NEW, 0);
    return connection;
}

void connection_close(struct connection *connection)
{
    struct connections *connections = connection->table;
    release(connection);
    connections->excess_count--;
    account_close(connection->account);
    TAILQ_REMOVE(&connections->all, connection, peers);
    free(connection);
    if (--connections->count == 0)
        connections->next_deadline = INFINITY;
}

bool connection_admit(struct connection *connection, int64_t user, struct reply *refusal)
{
    if (user != connection->account->user) {
        struct account *account = account_open(&connection->table->accounts, user);
        if (!account)
            return REFUSE(refusal, HTTP_SERVICE_UNAVAILABLE, "out of memory for a request");
        release(connection);
        account_close(connection->account);
        connection->account = account;
    }
    if (!connection->admitted)
        admit(connection, refusal);
    return connection->admitted;
}

static double allowed_seconds(const struct connection *connection, size_t bytes)
{
    const struct limits *limits = connection->table->accounts.limits;
    double idle_seconds = (double)limits->idle_seconds;
    if (!connection->admitted || (connection->table->draining && connection->stage == STAGE_NEW))
        return GRACE_SECONDS;
    switch (connection->stage) {
    case STAGE_HEADERS:
        return (double)limits->header_seconds;
    case STAGE_BODY:
        return fmin(idle_seconds, (double)limits->body_seconds);
    case STAGE_SENDING:
        return fmin(idle_seconds + (double)bytes / (double)limits->min_bytes_per_second,
                    (double)limits->body_seconds);
    case STAGE_LINGERING:
        return connection->table->draining ? GRACE_SECONDS : fmin(LINGER_SECONDS, idle_seconds);
    case STAGE_IDLE:
        return connection->table->draining ? 0 : idle_seconds;
    default:
        return idle_seconds;
    }
}

void connection_enter(struct connection *connection, enum stage stage, size_t bytes)
{
    if (connection->stage >= STAGE_LINGERING)
        return;
    connection->stage = stage;
    connection->heard_at = clock_seconds();
    if (stage == STAGE_NEW || stage == STAGE_HEADERS) {
        connection->since = connection->heard_at;
        connection->route_number = 0;
        connection->envelope = (struct envelope){0};
    }
    if (stage != STAGE_WORKING)
        set_deadline(connection, connection->heard_at + allowed_seconds(connection, bytes));
}

void connection_hear(struct connection *connection, size_t bytes)
{
    if (connection->stage != STAGE_BODY || !connection->admitted)
        return;
    const struct limits *limits = connection->table->accounts.limits;
    connection->heard_at = clock_seconds();
    double earned = connection->deadline + (double)bytes / (double)limits->min_bytes_per_second;
    set_deadline(connection, fmin(earned, fmin(connection->heard_at + (double)limits->idle_seconds,
                                               connection->since + (double)limits->body_seconds)));
}

void connection_resume(struct connection *connection)
{
    double now = clock_seconds();
    set_deadline(connection, connection->deadline + now - connection->heard_at);
    connection->heard_at = now;
    connection->stage = STAGE_BODY;
}

void connection_record(const struct connection *connection, const struct reply *reply)
{
    struct traffic *traffic = connection->table->accounts.traffic;
    traffic_count_answer(traffic, connection->route_number, reply->status,
                         clock_seconds() - connection->since);
    traffic_count_refusal(traffic, reply->limit);
}

void connection_interrupt(struct connection *connection, struct reply *problem)
{
    connection_record(connection, problem);
    if (connection->encrypted && !connection->session) {
        end(connection);
    } else {
        connection->envelope.closes = true;
        response_render(problem);
        response_write_directly(connection->socket, connection->session, problem, &connection->envelope);
        shutdown(connection->socket, SHUT_WR);
        connection_enter(connection, STAGE_LINGERING, 0);
    }
    reply_free(problem);
}

static struct reply explain_lateness(const struct connection *connection, double now)
{
    const struct limits *limits = connection->table->accounts.limits;
    int64_t idle_seconds = limits->idle_seconds, body_seconds = limits->body_seconds;
    if (connection->stage == STAGE_NEW && connection->table->draining)
        return reply_stopping();
    if (connection->stage == STAGE_HEADERS)
        return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(header_seconds),
                           "the headers did not arrive within %" PRId64 " seconds", limits->header_seconds);
    if (connection->stage == STAGE_BODY && now >= connection->since + (double)body_seconds)
        return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(body_seconds),
                           "the body did not arrive within %" PRId64 " seconds", body_seconds);
    if (connection->stage == STAGE_BODY && now < connection->heard_at + (double)idle_seconds)
        return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(min_bytes_per_second),
                           "the body came at under %" PRId64 " bytes a second", limits->min_bytes_per_second);
    return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(idle_seconds), "%s for %" PRId64 " seconds",
                       connection->stage == STAGE_NEW ? "no request came" : "the body stalled", idle_seconds);
}

static void expire(struct connection *connection, double now)
{
    if (!connection->admitted) {
        turn_away(connection);
    } else if (awaits_request(connection)) {
        struct reply problem = explain_lateness(connection, now);
        bool is_sending = connection->stage != STAGE_NEW;
        connection_interrupt(connection, &problem);
        if (!is_sending)
            end(connection);
    } else {
        if (connection->stage == STAGE_SENDING)
            traffic_count_refusal(connection->table->accounts.traffic, LIMIT(min_bytes_per_second));
        end(connection);
    }
}

static bool has_deadline(const struct connection *connection)
{
    return connection->stage != STAGE_WORKING && connection->stage != STAGE_ENDED;
}

void connections_expire(struct connections *connections)
{
    double now = clock_seconds(), next = INFINITY;
    if (now < connections->next_deadline)
        return;
    for (struct connection *connection = TAILQ_FIRST(&connections->all); connection;
         connection = TAILQ_NEXT(connection, peers)) {
        if (has_deadline(connection) && connection->deadline <= now)
            expire(connection, now);
        if (has_deadline(connection))
            next = fmin(next, connection->deadline);
    }
    connections->next_deadline = fmax(next, now + SWEEP_SECONDS);
}

void connections_drain(struct connections *connections)
{
    connections->draining = true;
    double now = clock_seconds();
    for (struct connection *connection = TAILQ_FIRST(&connections->all); connection;
         connection = TAILQ_NEXT(connection, peers))
        if (connection->stage == STAGE_NEW || connection->stage == STAGE_IDLE ||
            connection->stage == STAGE_LINGERING)
            set_deadline(connection, fmin(connection->deadline, now + allowed_seconds(connection, 0)));
}

void connections_dismiss(struct connections *connections, bool at_once)
{
    for (struct connection *connection = TAILQ_FIRST(&connections->all); connection;
         connection = TAILQ_NEXT(connection, peers)) {
        if (awaits_request(connection)) {
            struct reply problem = reply_stopping();
            connection_interrupt(connection, &problem);
        }
        if (at_once && has_deadline(connection))
            end(connection);
    }
}
