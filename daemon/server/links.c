#include "daemon/server/links.h"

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

static void set_deadline(struct link *link, double deadline)
{
    link->deadline = deadline;
    link->links->next_deadline = fmin(link->links->next_deadline, deadline);
}

static void end(struct link *link)
{
    shutdown(link->socket, SHUT_RDWR);
    link->stage = STAGE_ENDED;
}

static void seat(struct link *link, struct reply *refusal)
{
    link->seated = account_claim(link->account, RESOURCE_CONNECTIONS, 1, refusal);
    link->links->unseated -= link->seated;
}

static void unseat(struct link *link)
{
    if (link->seated)
        account_charge(link->account, RESOURCE_CONNECTIONS, -1);
    link->links->unseated += link->seated;
    link->seated = false;
}

static bool awaits_request(const struct link *link)
{
    return link->stage == STAGE_NEW || link->stage == STAGE_HEADERS || link->stage == STAGE_BODY;
}

/* Unless a seat has come free meanwhile. */
static void turn_away(struct link *link)
{
    struct reply refusal;
    if (awaits_request(link)) {
        seat(link, &refusal);
        if (link->seated) {
            link_enter(link, link->stage, 0);
            return;
        }
        link_interrupt(link, &refusal);
    }
    end(link);
}

static void turn_away_oldest(struct links *links)
{
    struct link *link = TAILQ_FIRST(&links->all);
    while (link && (link->seated || link->stage == STAGE_ENDED))
        link = TAILQ_NEXT(link, peers);
    if (link)
        turn_away(link);
}

struct link *link_open(struct links *links, int socket, bool encrypted, int64_t user)
{
    struct link *link = malloc(sizeof *link);
    struct account *account = link ? account_open(&links->accounts, user) : NULL;
    if (!account) {
        free(link);
        return NULL;
    }
    *link = (struct link){.links = links, .socket = socket, .encrypted = encrypted, .account = account};
    links->count++;
    links->unseated++;
    seat(link, NULL);
    if (!link->seated && links->unseated > UNSEATED_MAX)
        turn_away_oldest(links);
    TAILQ_INSERT_TAIL(&links->all, link, peers);
    link_enter(link, STAGE_NEW, 0);
    return link;
}

void link_close(struct link *link)
{
    struct links *links = link->links;
    unseat(link);
    links->unseated--;
    account_close(link->account);
    TAILQ_REMOVE(&links->all, link, peers);
    free(link);
    if (--links->count == 0)
        links->next_deadline = INFINITY;
}

bool link_seat(struct link *link, int64_t user, struct reply *refusal)
{
    if (user != link->account->user) {
        struct account *account = account_open(&link->links->accounts, user);
        if (!account)
            return REFUSE(refusal, HTTP_SERVICE_UNAVAILABLE, "out of memory for a request");
        unseat(link);
        account_close(link->account);
        link->account = account;
    }
    if (!link->seated)
        seat(link, refusal);
    return link->seated;
}

static double allowed_seconds(const struct link *link, size_t bytes)
{
    const struct limits *limits = link->links->accounts.limits;
    double idle_seconds = (double)limits->idle_seconds;
    if (!link->seated || (link->links->draining && link->stage == STAGE_NEW))
        return GRACE_SECONDS;
    switch (link->stage) {
    case STAGE_HEADERS:
        return (double)limits->header_seconds;
    case STAGE_BODY:
        return fmin(idle_seconds, (double)limits->body_seconds);
    case STAGE_SENDING:
        return fmin(idle_seconds + (double)bytes / (double)limits->min_bytes_per_second,
                    (double)limits->body_seconds);
    case STAGE_LINGERING:
        return link->links->draining ? GRACE_SECONDS : fmin(LINGER_SECONDS, idle_seconds);
    case STAGE_IDLE:
        return link->links->draining ? 0 : idle_seconds;
    default:
        return idle_seconds;
    }
}

void link_enter(struct link *link, enum stage stage, size_t bytes)
{
    if (link->stage >= STAGE_LINGERING)
        return;
    link->stage = stage;
    link->heard_at = clock_seconds();
    if (stage == STAGE_NEW || stage == STAGE_HEADERS) {
        link->since = link->heard_at;
        link->route_number = 0;
        link->envelope = (struct envelope){0};
    }
    if (stage != STAGE_WORKING)
        set_deadline(link, link->heard_at + allowed_seconds(link, bytes));
}

void link_hear(struct link *link, size_t bytes)
{
    if (link->stage != STAGE_BODY || !link->seated)
        return;
    const struct limits *limits = link->links->accounts.limits;
    link->heard_at = clock_seconds();
    double earned = link->deadline + (double)bytes / (double)limits->min_bytes_per_second;
    set_deadline(link, fmin(earned, fmin(link->heard_at + (double)limits->idle_seconds,
                                         link->since + (double)limits->body_seconds)));
}

void link_resume(struct link *link)
{
    double now = clock_seconds();
    set_deadline(link, link->deadline + now - link->heard_at);
    link->heard_at = now;
    link->stage = STAGE_BODY;
}

void link_record(const struct link *link, const struct reply *reply)
{
    struct traffic *traffic = link->links->accounts.traffic;
    traffic_count_answer(traffic, link->route_number, reply->status, clock_seconds() - link->since);
    traffic_count_refusal(traffic, reply->limit);
}

void link_interrupt(struct link *link, struct reply *problem)
{
    link_record(link, problem);
    if (link->encrypted && !link->session) {
        end(link);
    } else {
        link->envelope.closes = true;
        response_render(problem);
        response_blurt(link->socket, link->session, problem, &link->envelope);
        shutdown(link->socket, SHUT_WR);
        link_enter(link, STAGE_LINGERING, 0);
    }
    reply_free(problem);
}

static struct reply explain_lateness(const struct link *link, double now)
{
    const struct limits *limits = link->links->accounts.limits;
    int64_t idle_seconds = limits->idle_seconds, body_seconds = limits->body_seconds;
    if (link->stage == STAGE_NEW && link->links->draining)
        return reply_stopping();
    if (link->stage == STAGE_HEADERS)
        return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(header_seconds),
                           "the headers did not arrive within %" PRId64 " seconds", limits->header_seconds);
    if (link->stage == STAGE_BODY && now >= link->since + (double)body_seconds)
        return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(body_seconds),
                           "the body did not arrive within %" PRId64 " seconds", body_seconds);
    if (link->stage == STAGE_BODY && now < link->heard_at + (double)idle_seconds)
        return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(min_bytes_per_second),
                           "the body came at under %" PRId64 " bytes a second", limits->min_bytes_per_second);
    return reply_limit(HTTP_REQUEST_TIMEOUT, LIMIT(idle_seconds), "%s for %" PRId64 " seconds",
                       link->stage == STAGE_NEW ? "no request came" : "the body stalled", idle_seconds);
}

static void expire(struct link *link, double now)
{
    if (!link->seated) {
        turn_away(link);
    } else if (awaits_request(link)) {
        struct reply problem = explain_lateness(link, now);
        bool is_sending = link->stage != STAGE_NEW;
        link_interrupt(link, &problem);
        if (!is_sending)
            end(link);
    } else {
        if (link->stage == STAGE_SENDING)
            traffic_count_refusal(link->links->accounts.traffic, LIMIT(min_bytes_per_second));
        end(link);
    }
}

static bool has_deadline(const struct link *link)
{
    return link->stage != STAGE_WORKING && link->stage != STAGE_ENDED;
}

void links_expire(struct links *links)
{
    double now = clock_seconds(), next = INFINITY;
    if (now < links->next_deadline)
        return;
    for (struct link *link = TAILQ_FIRST(&links->all); link; link = TAILQ_NEXT(link, peers)) {
        if (has_deadline(link) && link->deadline <= now)
            expire(link, now);
        if (has_deadline(link))
            next = fmin(next, link->deadline);
    }
    links->next_deadline = fmax(next, now + SWEEP_SECONDS);
}

void links_drain(struct links *links)
{
    links->draining = true;
    double now = clock_seconds();
    for (struct link *link = TAILQ_FIRST(&links->all); link; link = TAILQ_NEXT(link, peers))
        if (link->stage == STAGE_NEW || link->stage == STAGE_IDLE || link->stage == STAGE_LINGERING)
            set_deadline(link, fmin(link->deadline, now + allowed_seconds(link, 0)));
}

void links_dismiss(struct links *links, bool at_once)
{
    for (struct link *link = TAILQ_FIRST(&links->all); link; link = TAILQ_NEXT(link, peers)) {
        if (awaits_request(link)) {
            struct reply problem = reply_stopping();
            link_interrupt(link, &problem);
        }
        if (at_once && has_deadline(link))
            end(link);
    }
}
