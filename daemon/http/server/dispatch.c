
#include "daemon/http/server/exchange.h"

#include <microhttpd.h>
#include <stdlib.h>

/* If the rest of a refused body is short, it is dropped and the connection kept. */
enum { DISCARD_BYTES_MAX = 64 << 10 };

static bool is_given_up(const struct exchange *exchange)
{
    return exchange->connection->stage >= STAGE_LINGERING;
}

static void charge(struct exchange *exchange, enum resource resource, int64_t amount)
{
    account_charge(exchange->connection->account, resource, amount);
    exchange->held[resource] += amount;
}

/* Only the library sees whether a long answer is being read. Zero seconds turn its watch off. */
static void watch_reader(const struct exchange *exchange, int64_t seconds)
{
    if (exchange->reply.bytes > BODY_MEMORY_BYTES)
        MHD_set_connection_option(exchange->mhd, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)seconds);
}

/* An answer in a file counts as an upload does. One of any length may start while there is room at all, so
 * that no limit makes a backup impossible. */
static void spool_answer(struct exchange *exchange)
{
    struct reply *reply = &exchange->reply, refusal;
    charge(exchange, RESOURCE_SPOOL_BYTES, -exchange->held[RESOURCE_SPOOL_BYTES]);
    if (account_has_room(exchange->connection->account, RESOURCE_SPOOL_BYTES, 1, &refusal)) {
        charge(exchange, RESOURCE_SPOOL_BYTES, (int64_t)reply->bytes);
        return;
    }
    reply_free(reply);
    *reply = refusal;
    response_render(reply);
}

static bool send_reply(struct exchange *exchange)
{
    struct connection *connection = exchange->connection;
    struct reply *reply = &exchange->reply;
    response_render(reply);
    if (reply->file)
        spool_answer(exchange);
    connection_record(connection, reply);
    connection_enter(connection, STAGE_SENDING, reply->bytes);
    watch_reader(exchange, exchange->application->gate.settings->limits.idle_seconds);
    connection->envelope.closes = connection->table->draining || !connection->admitted;
    return response_queue(exchange->mhd, reply, &connection->envelope);
}

static void spool(void *context)
{
    struct exchange *exchange = context;
    if (!body_spool(&exchange->body, &exchange->reply))
        body_release(&exchange->body);
}

static void handle(void *context)
{
    struct exchange *exchange = context;
    json_t *json = NULL;
    if (gate_confirm(&exchange->application->gate, exchange->route->access, exchange->pace == PACE_WAITING,
                     &exchange->caller, &exchange->reply) &&
        (exchange->route->accepts == ACCEPTS_NOTHING ||
         body_finish(&exchange->body, &json, &exchange->reply))) {
        struct call call = {.service = exchange->application->service,
                            .caller = exchange->caller,
                            .subject = exchange->subject,
                            .query = exchange->query,
                            .asked = &exchange->asked,
                            .json = json,
                            .upload = !json && exchange->body.file ? exchange->body.file : -1,
                            .connection = exchange->connection->socket,
                            .traffic = exchange->connection->table->accounts.traffic,
                            .routes = exchange->application->routes};
        exchange->reply = exchange->route->handle(&call);
    }
    json_decref(json);
    body_release(&exchange->body);
    response_render(&exchange->reply);
}

static void come_back(void *context)
{
    struct exchange *exchange = context;
    if (exchange->item.run == spool)
        connection_resume(exchange->connection);
    else
        connection_enter(exchange->connection, STAGE_SENDING, exchange->reply.bytes);
    MHD_resume_connection(exchange->mhd);
}

static bool delegate(struct exchange *exchange, enum lane_name lane, void (*run)(void *context))
{
    exchange->item = (struct work_item){.run = run, .finish = come_back, .context = exchange};
    if (!thread_pool_submit(exchange->pool, lane, &exchange->item,
                            &exchange->connection->account->turns[lane]))
        return REFUSE(&exchange->reply, HTTP_SERVICE_UNAVAILABLE, "cannot start a thread for the request");
    connection_enter(exchange->connection, STAGE_WORKING, 0);
    MHD_suspend_connection(exchange->mhd);
    return true;
}

bool dispatch_begin(struct exchange *exchange, const char *method, const char *path)
{
    struct connection *connection = exchange->connection;
    if (is_given_up(exchange))
        return true;
    bool admitted = admit_request(exchange, method, path);
    connection_enter(connection, STAGE_BODY, 0);
    if (admitted)
        return true;
    if (exchange->expects_leave)
        return send_reply(exchange);
    if (exchange->declared_bytes > DISCARD_BYTES_MAX)
        connection_interrupt(connection, &exchange->reply);
    return true;
}

static void discard(struct exchange *exchange, size_t bytes)
{
    exchange->discarded_bytes += (int64_t)bytes;
    if (exchange->discarded_bytes <= DISCARD_BYTES_MAX)
        return;
    if (!exchange->reply.status)
        exchange->reply = reply_problem(HTTP_CONTENT_TOO_LARGE, "this route takes no body");
    connection_interrupt(exchange->connection, &exchange->reply);
}

bool dispatch_take(struct exchange *exchange, const char *data, size_t *bytes)
{
    /* The library may offer the next chunk before it heeds a suspension, and will offer it again. */
    if (exchange->connection->stage == STAGE_WORKING)
        return true;
    size_t piece_bytes = *bytes;
    *bytes = 0;
    if (is_given_up(exchange))
        return true;
    connection_hear(exchange->connection, piece_bytes);
    struct body *body = &exchange->body;
    if (exchange->reply.status || exchange->route->accepts == ACCEPTS_NOTHING)
        discard(exchange, piece_bytes);
    else if (admit_body(exchange, body->bytes + (int64_t)piece_bytes) &&
             body_append(body, data, piece_bytes, &exchange->reply) &&
             body->pending_bytes >= BODY_MEMORY_BYTES)
        delegate(exchange, LANE_WAITING, spool);
    return true;
}

bool dispatch_conclude(struct exchange *exchange)
{
    if (exchange->connection->stage == STAGE_WORKING)
        return true;
    if (is_given_up(exchange))
        return false;
    if (!exchange->reply.status) {
        if (exchange->pace == PACE_INSTANT)
            handle(exchange);
        else if (delegate(exchange, exchange->pace == PACE_QUICK ? LANE_QUICK : LANE_WAITING, handle))
            return true;
    }
    return send_reply(exchange);
}

static void dispose(void *context)
{
    struct exchange *exchange = context;
    body_release(&exchange->body);
    asked_free(&exchange->asked);
    json_decref(exchange->query);
    reply_free(&exchange->reply);
    free(exchange);
}

void dispatch_free(struct exchange *exchange)
{
    struct connection *connection = exchange->connection;
    for (int resource = 0; resource < RESOURCE_COUNT; resource++)
        account_charge(connection->account, resource, -exchange->held[resource]);
    connection_enter(connection, STAGE_IDLE, 0);
    watch_reader(exchange, 0);
    exchange->item = (struct work_item){.run = dispose, .context = exchange};
    if (!exchange->body.file || !thread_pool_submit(exchange->pool, LANE_WAITING, &exchange->item,
                                                    &connection->account->turns[LANE_WAITING]))
        dispose(exchange);
}
