/* The open connections: whose each is, and how long it may take over what it is doing. For the server's
 * thread alone. */
#ifndef SPMV_DAEMON_HTTP_SERVER_CONNECTIONS_H
#define SPMV_DAEMON_HTTP_SERVER_CONNECTIONS_H

#include "daemon/http/server/accounts.h"
#include "daemon/http/server/response.h"

/* So many connections past the limits are kept for a moment, to be told why they are refused. */
enum { EXCESS_CONNECTIONS_MAX = 64 };

enum stage {
    STAGE_NEW,
    STAGE_HEADERS,
    STAGE_BODY,
    STAGE_WORKING, /* the pool has it, and its time stands still */
    STAGE_SENDING,
    STAGE_IDLE,
    STAGE_LINGERING, /* it has had its answer, and what it still sends is dropped */
    STAGE_ENDED,     /* the library is about to notice */
};

struct connection {
    TAILQ_ENTRY(connection) peers;
    struct connections *table;
    int socket;
    bool encrypted;
    bool from_owner; /* over TCP to a user's own daemon */
    void *session;   /* of GnuTLS, once a request has begun */
    struct account *account;
    bool admitted; /* it counts against the limits on connections; otherwise it is past them */

    enum stage stage;
    double since, heard_at, deadline; /* times of clock_seconds; `since` is the start of the request */
    int route_number;
    struct envelope envelope;
};

struct connections {
    TAILQ_HEAD(, connection) all; /* the oldest first */
    int count, excess_count;
    struct accounts accounts;
    double next_deadline; /* none is sooner */
    bool draining;
};

/* NULL if memory ran out. */
struct connection *connection_open(struct connections *connections, int socket, bool encrypted, int64_t user);
void connection_close(struct connection *connection);

/* Once a request has shown whose the connection is. */
bool connection_admit(struct connection *connection, int64_t user, struct reply *refusal);

/* Starts a stage's time. `bytes` are those to be sent. */
void connection_enter(struct connection *connection, enum stage stage, size_t bytes);

/* A piece of the body has come, and buys as much time as it would take at the slowest rate allowed. */
void connection_hear(struct connection *connection, size_t bytes);

/* Back to the body after STAGE_WORKING. */
void connection_resume(struct connection *connection);

/* Counts an answer. */
void connection_record(const struct connection *connection, const struct reply *reply);

/* Answers in the middle of a request, unless TLS has not got that far, and lets the connection end. Frees the
 * problem. */
void connection_interrupt(struct connection *connection, struct reply *problem);

/* Refuses or ends those whose time has run out. */
void connections_expire(struct connections *connections);

/* From now on each connection ends after its answer. */
void connections_drain(struct connections *connections);

/* Refuses the requests that are still arriving. With `at_once`, ends all that the pool does not have. */
void connections_dismiss(struct connections *connections, bool at_once);

#endif
