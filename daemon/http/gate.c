#include "daemon/http/gate.h"

#include "daemon/process/users.h"

#include <string.h>

enum site { SITE_FOREIGN, SITE_LOOPBACK, SITE_NAMED };

static bool lists(const char *names, const char *host, size_t length)
{
    for (size_t span = 0; *names; names += span + (names[span] == ' ')) {
        span = strcspn(names, " ");
        if (span == length && strncasecmp(names, host, length) == 0)
            return true;
    }
    return false;
}

/* Any port will do, since tunnels change it. No page can make a literal address its own name. */
static enum site site_of(const struct gate *gate, const char *host)
{
    size_t length = tcp_host_length(host);
    struct tcp_address address;
    bool literal = tcp_parse_host(host, length, &address);
    if (literal && tcp_is_loopback(&address))
        return SITE_LOOPBACK;
    bool own = gate->sockets->beyond_loopback && (literal || lists(gate->host_name, host, length));
    return own || lists(gate->settings->allowed_hosts, host, length) ? SITE_NAMED : SITE_FOREIGN;
}

static bool is_origin(const char *origin, const char *scheme, const char *host)
{
    return strncmp(origin, scheme, strlen(scheme)) == 0 && strcasecmp(origin + strlen(scheme), host) == 0;
}

/* A page whose own name has been made to resolve to this host shows in Host; any other page, in Origin. */
static bool check_site(const struct arrival *arrival, enum site site, bool encrypted, struct reply *refusal)
{
    const char *host = arrival->host, *origin = arrival->origin;
    if (site == SITE_FOREIGN)
        return REFUSE(refusal, HTTP_FORBIDDEN,
                      "the Host header must be localhost, a loopback address, or one of allowed_hosts");
    /* A proxy may have taken off the TLS. */
    bool same = host && origin &&
                ((!encrypted && is_origin(origin, "http://", host)) ||
                 ((encrypted || site == SITE_NAMED) && is_origin(origin, "https://", host)));
    return !origin || same || REFUSE(refusal, HTTP_FORBIDDEN, "requests from another origin are not served");
}

static bool identify_by_token(const struct gate *gate, const char *authorization, struct caller *caller,
                              struct reply *refusal)
{
    static const char scheme[] = "Bearer ";
    *caller = (struct caller){.known = false};
    if (strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return REFUSE(refusal, HTTP_UNAUTHORIZED, "the Authorization header must be \"Bearer TOKEN\"");
    const char *text = authorization + strlen(scheme);
    struct token token;
    if (!tokens_check(gate->tokens, text + strspn(text, " "), &token))
        return REFUSE(refusal, HTTP_UNAUTHORIZED,
                      "the token is wrong, has expired or was revoked; 'spmv dashboard' or 'spmv token "
                      "create' gives a new one");
    *caller = (struct caller){.known = true,
                              .by_token = true,
                              .administrator = token_may_administer(&token, gate->settings->admin_group),
                              .user = token.user};
    return true;
}

/* Only the owner, and administrators whom they have named, can have made a token. */
static bool check_owner(const struct caller *caller, struct reply *refusal)
{
    if (caller->owns_daemon || caller->by_token || caller->administrator)
        return true;
    return caller->known
               ? REFUSE(refusal, HTTP_FORBIDDEN, "this daemon is another user's own")
               : REFUSE(refusal, HTTP_UNAUTHORIZED,
                        "this daemon is one user's own, and the kernel does not show the connection "
                        "to be theirs; it needs a token, from their 'spmv dashboard' or 'spmv token "
                        "create'");
}

static bool check_administrator(const struct caller *caller, enum access access, struct reply *refusal)
{
    return access != ACCESS_ADMINISTRATOR || caller->administrator ||
           REFUSE(refusal, HTTP_FORBIDDEN,
                  "only administrators may do this: root, the daemon's user, and its --admin-group");
}

bool gate_admit(const struct gate *gate, const struct arrival *arrival, enum access access,
                struct caller *caller, struct reply *refusal)
{
    *caller = arrival->from_owner ? caller_owner()
                                  : caller_identify(arrival->connection, gate->settings->admin_group);
    bool on_tcp = !caller->known;
    enum site site = arrival->host ? site_of(gate, arrival->host) : SITE_LOOPBACK;
    /* A browser reaches the Unix socket too, if a port is forwarded to it. */
    if ((on_tcp || arrival->origin) && !check_site(arrival, site, on_tcp && gate->sockets->tls.key, refusal))
        return false;
    if (arrival->authorization && !identify_by_token(gate, arrival->authorization, caller, refusal))
        return false;

    /* A request for one of allowed_hosts that arrives on loopback has come through a proxy. */
    if (!caller->known && access > ACCESS_PUBLIC && (gate->sockets->beyond_loopback || site == SITE_NAMED))
        return REFUSE(refusal, HTTP_UNAUTHORIZED,
                      "this address needs a token; 'spmv token create' gives one");
    if (gate->sockets->is_personal && access > ACCESS_PUBLIC && !check_owner(caller, refusal))
        return false;
    if (!caller->known && access > ACCESS_ANYONE) {
        struct error error;
        error_set(&error, ERROR_NEEDS_TOKEN,
                  "this needs the Unix socket or a token; 'spmv dashboard' or 'spmv token create' gives one");
        *refusal = reply_error(HTTP_FORBIDDEN, &error);
        return false;
    }
    return check_administrator(caller, access, refusal);
}

bool gate_confirm(const struct gate *gate, enum access access, bool may_wait, struct caller *caller,
                  struct reply *refusal)
{
    if (caller->by_token && caller->administrator && !user_always_administers(caller->user))
        caller->administrator = may_wait && user_is_in_group(caller->user, gate->settings->admin_group);
    return check_administrator(caller, access, refusal);
}
