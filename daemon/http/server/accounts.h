/* What each user holds of the server, and whether they may have more. For the server's thread alone. */
#ifndef SPMV_DAEMON_HTTP_SERVER_ACCOUNTS_H
#define SPMV_DAEMON_HTTP_SERVER_ACCOUNTS_H

#include "daemon/http/reply.h"
#include "daemon/http/server/thread_pool.h"
#include "daemon/http/traffic.h"

#include <sys/queue.h>

enum resource { RESOURCE_CONNECTIONS, RESOURCE_REQUESTS, RESOURCE_SPOOL_BYTES, RESOURCE_COUNT };

struct account {
    LIST_ENTRY(account) peers;
    struct accounts *accounts;
    int64_t user; /* as from caller_user */
    int references;
    int64_t held[RESOURCE_COUNT];
    uint64_t turns[LANE_COUNT]; /* of the latest items */
};

struct accounts {
    LIST_HEAD(, account) open;
    const struct limits *limits;
    int64_t connections_max; /* what the process has descriptors for */
    struct traffic *traffic; /* holds the totals */
};

/* A new reference to the user's account, or NULL if memory ran out. */
struct account *account_open(struct accounts *accounts, int64_t user);
void account_close(struct account *account);

/* Refuses with 429 past the user's limit, and with 503 past that of all. `refusal` may be NULL. */
bool account_has_room(const struct account *account, enum resource resource, int64_t amount,
                      struct reply *refusal);

/* The same, and takes the amount. */
bool account_claim(struct account *account, enum resource resource, int64_t amount, struct reply *refusal);

/* Regardless of limits. A negative amount is given back. */
void account_charge(struct account *account, enum resource resource, int64_t amount);

#endif
