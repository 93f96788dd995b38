/* Finds the route for a request, in a list of tables that ends with NULL. */
#ifndef SPMV_DAEMON_HTTP_ROUTER_H
#define SPMV_DAEMON_HTTP_ROUTER_H

#include "daemon/http/call.h"

enum { ALLOW_BYTES = 64 };

enum access {
    ACCESS_PUBLIC, /* says nothing of the machine or its users, so it needs no token even beyond loopback */
    ACCESS_ANYONE, /* on this host */
    ACCESS_KNOWN_USER,
    ACCESS_ADMINISTRATOR,
};

enum accepts { ACCEPTS_NOTHING, ACCEPTS_JSON, ACCEPTS_FILE, ACCEPTS_JSON_OR_FILE };

enum route_pace {
    PACE_WAITING, /* it has a thread to itself, so it may wait */
    PACE_QUICK,   /* it only computes, at least when its body is JSON, and shares a few threads */
    PACE_INSTANT, /* it takes microseconds, on the server's own thread */
};

struct route {
    const char *method; /* NULL ends a table */
    const char *path;   /* one segment may be a {parameter} */
    enum access access;
    enum accepts accepts;
    const struct option_spec *const *parameters; /* its own; may be NULL */
    struct reply (*handle)(const struct call *call);
    const struct question *question; /* whose options it has too, with the readers'; may be NULL */
    enum route_pace pace;
    const char *waits_with; /* a parameter that makes its pace PACE_WAITING, or NULL */
};

static inline struct option_list route_options(const struct route *route)
{
    return query_options(route->question, route->parameters, route->question != NULL);
}

enum route_pace route_pace(const struct route *route, const json_t *query);

/* Routes are numbered from 1. NULL past the last. */
const struct route *route_numbered(const struct route *const *tables, int number);

/* NULL, with number 0, if there is none; `allow` then lists the methods that the path does have, if any. */
const struct route *route_find(const struct route *const *tables, const char *method, const char *path,
                               int *number, char subject[SUBJECT_BYTES], char allow[ALLOW_BYTES]);

#endif
