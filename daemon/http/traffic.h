/* What the server counts. One thread writes it, and any may read. */
#ifndef SPMV_DAEMON_HTTP_TRAFFIC_H
#define SPMV_DAEMON_HTTP_TRAFFIC_H

#include "daemon/config/limits.h"

enum { STATUS_FIRST = 200, STATUS_END = 600, LATENCY_BOUNDS = 14 };

extern const double latency_bounds_seconds[LATENCY_BOUNDS];

struct route_traffic {
    const char *method, *path; /* from the table of routes, so that no caller can put words in a label */
    _Atomic int64_t latencies[LATENCY_BOUNDS + 1]; /* each above one bound, and up to the next */
    _Atomic int64_t nanoseconds;
    _Atomic int64_t answers[STATUS_END - STATUS_FIRST];
};

struct traffic {
    int64_t started_at; /* seconds since 1970 */
    _Atomic int64_t connections, queued_requests, spool_bytes;
    _Atomic int64_t refusals[LIMIT_TABLE_ROWS];
    int route_count;
    struct route_traffic routes[]; /* by number, where 0 stands for a request without a route */
};

/* NULL if memory ran out. The caller names the routes, and frees it. */
struct traffic *traffic_create(int routes);

void traffic_count_answer(struct traffic *traffic, int route_number, int status, double seconds);

/* Accepts NULL for a refusal that no limit caused. */
void traffic_count_refusal(struct traffic *traffic, const struct limit *limit);

#endif
