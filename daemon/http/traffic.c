#include "daemon/http/traffic.h"

#include <stdlib.h>
#include <time.h>

const double latency_bounds_seconds[LATENCY_BOUNDS] = {0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                                       0.05,    0.1,    0.25,  1,      5,     30,   300};

struct traffic *traffic_create(int routes)
{
    struct traffic *traffic = calloc(1, sizeof *traffic + (routes + 1) * sizeof *traffic->routes);
    if (!traffic)
        return NULL;
    traffic->started_at = time(NULL);
    traffic->route_count = routes;
    traffic->routes[0].method = traffic->routes[0].path = "none";
    return traffic;
}

void traffic_count_answer(struct traffic *traffic, int route_number, int status, double seconds)
{
    struct route_traffic *route = &traffic->routes[route_number];
    int bucket = 0;
    while (bucket < LATENCY_BOUNDS && seconds > latency_bounds_seconds[bucket])
        bucket++;
    route->latencies[bucket]++;
    route->nanoseconds += (int64_t)(1e9 * seconds);
    if (status >= STATUS_FIRST && status < STATUS_END)
        route->answers[status - STATUS_FIRST]++;
}

void traffic_count_refusal(struct traffic *traffic, const struct limit *limit)
{
    if (limit)
        traffic->refusals[limit - limit_table]++;
}
