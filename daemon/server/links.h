/* The open connections: whose each is, and how long it may take over what it is doing. For the server's
 * thread alone. */
#ifndef SPMV_DAEMON_SERVER_LINKS_H
#define SPMV_DAEMON_SERVER_LINKS_H

#include "daemon/server/accounts.h"
#include "daemon/server/response.h"

/* So many connections past the limits are kept for a moment, to be told why they are refused. */
enum { UNSEATED_MAX = 64 };

enum stage {
    STAGE_NEW,
    STAGE_HEADERS,
    STAGE_BODY,
    STAGE_WORKING, /* the crew has it, and its time stands still */
    STAGE_SENDING,
    STAGE_IDLE,
    STAGE_LINGERING, /* it has had its answer, and what it still sends is dropped */
    STAGE_ENDED,     /* the library is about to notice */
};

struct link {
    TAILQ_ENTRY(link) peers;
    struct links *links;
    int socket;
    bool encrypted;
    bool from_owner; /* over TCP to a user's own daemon */
    void *session;   /* of GnuTLS, once a request has begun */
    struct account *account;
    bool seated; /* it counts against the limits on connections; otherwise it is past them */

    enum stage stage;
    double since, heard_at, deadline; /* times of clock_seconds; `since` is the start of the request */
    int route_number;
    struct envelope envelope;
};

struct links {
    TAILQ_HEAD(, link) all; /* the oldest first */
    int count, unseated;
    struct accounts accounts;
    double next_deadline; /* none is sooner */
    bool draining;
};

/* NULL if memory ran out. */
struct link *link_open(struct links *links, int socket, bool encrypted, int64_t user);
void link_close(struct link *link);

/* Once a request has shown whose the connection is. */
bool link_seat(struct link *link, int64_t user, struct reply *refusal);

/* Starts a stage's time. `bytes` are those to be sent. */
void link_enter(struct link *link, enum stage stage, size_t bytes);

/* A piece of the body has come, and buys as much time as it would take at the slowest rate allowed. */
void link_hear(struct link *link, size_t bytes);

/* Back to the body after STAGE_WORKING. */
void link_resume(struct link *link);

/* Counts an answer. */
void link_record(const struct link *link, const struct reply *reply);

/* Answers in the middle of a request, unless TLS has not got that far, and lets the connection end. Frees the
 * problem. */
void link_interrupt(struct link *link, struct reply *problem);

/* Refuses or ends those whose time has run out. */
void links_expire(struct links *links);

/* From now on each connection ends after its answer. */
void links_drain(struct links *links);

/* Refuses the requests that are still arriving. With `at_once`, ends all that the crew does not have. */
void links_dismiss(struct links *links, bool at_once);

#endif
