#include "daemon/api/metrics/exposition.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define LATENCY "spmvd_request_duration_seconds"

enum { LABELS_BYTES = 160 };

static void expose_head(FILE *text, const char *name, const char *type, const char *help)
{
    fprintf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void expose_family(FILE *text, const char *name, const char *help)
{
    const char *suffix = strrchr(name, '_');
    expose_head(text, name, suffix && strcmp(suffix, "_total") == 0 ? "counter" : "gauge", help);
}

void expose_value(FILE *text, const char *name, const char *help, double value)
{
    if (isnan(value))
        return;
    expose_family(text, name, help);
    fprintf(text, "%s %.15g\n", name, value);
}

static void expose_answers(FILE *text, const char *labels, const struct route_traffic *route)
{
    for (int status = STATUS_FIRST; status < STATUS_END; status++) {
        int64_t count = route->answers[status - STATUS_FIRST];
        if (count > 0)
            fprintf(text, "spmvd_requests_total{%s,status=\"%d\"} %" PRId64 "\n", labels, status, count);
    }
}

static void expose_latencies(FILE *text, const char *labels, const struct route_traffic *route)
{
    int64_t within[LATENCY_BOUNDS + 1], count = 0;
    for (int i = 0; i <= LATENCY_BOUNDS; i++)
        within[i] = count += route->latencies[i];
    if (count == 0)
        return;
    for (int i = 0; i < LATENCY_BOUNDS; i++)
        fprintf(text, LATENCY "_bucket{%s,le=\"%g\"} %" PRId64 "\n", labels, latency_bounds_seconds[i],
                within[i]);
    fprintf(text, LATENCY "_bucket{%s,le=\"+Inf\"} %" PRId64 "\n", labels, count);
    fprintf(text, LATENCY "_sum{%s} %.9f\n", labels, 1e-9 * (double)route->nanoseconds);
    fprintf(text, LATENCY "_count{%s} %" PRId64 "\n", labels, count);
}

static void expose_routes(FILE *text, const struct traffic *traffic,
                          void (*expose)(FILE *text, const char *labels, const struct route_traffic *route))
{
    for (int number = 0; number <= traffic->route_count; number++) {
        char labels[LABELS_BYTES];
        const struct route_traffic *route = &traffic->routes[number];
        snprintf(labels, sizeof labels, "method=\"%s\",route=\"%s\"", route->method, route->path);
        expose(text, labels, route);
    }
}

void expose_traffic(FILE *text, const struct traffic *traffic)
{
    expose_family(text, "spmvd_requests_total", "Requests answered.");
    expose_routes(text, traffic, expose_answers);
    expose_head(text, LATENCY, "histogram", "From a request's first line until its answer is ready.");
    expose_routes(text, traffic, expose_latencies);
    expose_family(text, "spmvd_refusals_total", "Requests and connections that went past a limit.");
    for (int i = 0; i < LIMIT_TABLE_ROWS; i++)
        fprintf(text, "spmvd_refusals_total{limit=\"%s\"} %" PRId64 "\n", limit_table[i].name,
                traffic->refusals[i]);
    expose_value(text, "spmvd_connections", "Open connections.", (double)traffic->connections);
    expose_value(text, "spmvd_queued_requests", "Requests in progress that may wait.",
                 (double)traffic->queued_requests);
    expose_value(text, "spmvd_spool_bytes", "Uploads and long answers in transit.",
                 (double)traffic->spool_bytes);
}
