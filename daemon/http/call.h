/* A request as a route sees it. */
#ifndef SPMV_DAEMON_HTTP_CALL_H
#define SPMV_DAEMON_HTTP_CALL_H

#include "daemon/http/caller.h"
#include "daemon/http/query.h"
#include "daemon/http/reply.h"
#include "daemon/http/traffic.h"

enum { SUBJECT_BYTES = 40 };

/* What the routes share. The server only passes it on. */
struct service;
struct route;

struct call {
    struct service *service;
    struct caller caller;
    const char *subject;       /* what the path has in place of the route's {parameter} */
    const json_t *query;       /* the parameters that were given, checked and typed */
    const struct asked *asked; /* and taken into their structs */
    const json_t *json;        /* a JSON body, or NULL */
    int upload;                /* a file that holds any other body, or -1 */
    int connection;            /* its socket, only to be watched for a hang-up */
    const struct traffic *traffic;
    const struct route *const *routes; /* all of the router's tables */
};

/* The subject as a number from 1, or else 0. */
int64_t call_number(const struct call *call);

/* A parameter of the query, or else NULL, "" or 0. */
const char *call_text(const struct call *call, const char *name);
const char *call_text_or_empty(const struct call *call, const char *name);
int64_t call_count(const struct call *call, const char *name);

#endif
