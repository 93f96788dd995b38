#include "daemon/http/server/accounts.h"

#include "daemon/http/caller.h"
#include "kernels/base/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

#define LIMITS_AND_TOTAL(name)                                                                               \
    offsetof(struct limits, name##_per_user), offsetof(struct limits, name), offsetof(struct traffic, name)

static const struct {
    size_t user_limit, shared_limit, total;
    const char *noun;
} resources[RESOURCE_COUNT] = {
    [RESOURCE_CONNECTIONS] = {LIMITS_AND_TOTAL(connections), "connections"},
    [RESOURCE_REQUESTS] = {LIMITS_AND_TOTAL(queued_requests), "requests in progress"},
    [RESOURCE_SPOOL_BYTES] = {LIMITS_AND_TOTAL(spool_bytes), "bytes of uploads and answers in transit"},
};

struct account *account_open(struct accounts *accounts, int64_t user)
{
    struct account *account = LIST_FIRST(&accounts->open);
    while (account && account->user != user)
        account = LIST_NEXT(account, peers);
    if (!account) {
        if (!(account = malloc(sizeof *account)))
            return NULL;
        *account = (struct account){.accounts = accounts, .user = user};
        LIST_INSERT_HEAD(&accounts->open, account, peers);
    }
    account->references++;
    return account;
}

void account_close(struct account *account)
{
    if (--account->references > 0)
        return;
    LIST_REMOVE(account, peers);
    free(account);
}

static _Atomic int64_t *total_of(const struct account *account, enum resource resource)
{
    return (_Atomic int64_t *)((char *)account->accounts->traffic + resources[resource].total);
}

bool account_has_room(const struct account *account, enum resource resource, int64_t amount,
                      struct reply *refusal)
{
    const struct accounts *accounts = account->accounts;
    const struct limit *user_limit = limit_at(resources[resource].user_limit);
    const struct limit *shared_limit = limit_at(resources[resource].shared_limit);
    int64_t user_max = limit_get(accounts->limits, user_limit);
    int64_t shared_max = limit_get(accounts->limits, shared_limit);
    if (resource == RESOURCE_CONNECTIONS && shared_max > accounts->connections_max) {
        shared_max = accounts->connections_max;
        user_max = min64(user_max, shared_max - shared_max / 4);
    }
    bool user_has_room = account->held[resource] + amount <= user_max;
    if (user_has_room && *total_of(account, resource) + amount <= shared_max)
        return true;
    if (refusal && user_has_room)
        *refusal = reply_limit(HTTP_SERVICE_UNAVAILABLE, shared_limit,
                               "the daemon takes at most %" PRId64 " %s; try again later", shared_max,
                               resources[resource].noun);
    else if (refusal)
        *refusal = reply_limit(HTTP_TOO_MANY_REQUESTS, user_limit, "%s can have at most %" PRId64 " %s",
                               account->user == ANONYMOUS ? "callers without a token" : "one user", user_max,
                               resources[resource].noun);
    return false;
}

bool account_claim(struct account *account, enum resource resource, int64_t amount, struct reply *refusal)
{
    bool has_room = account_has_room(account, resource, amount, refusal);
    if (has_room)
        account_charge(account, resource, amount);
    return has_room;
}

void account_charge(struct account *account, enum resource resource, int64_t amount)
{
    account->held[resource] += amount;
    *total_of(account, resource) += amount;
}
