/* The route that shows the node's load. */
#include "daemon/api/area.h"

#include "daemon/service/monitor.h"
#include "profiler/json/fields.h"

enum { SAMPLES_DEFAULT = 60, SAMPLES_MAX = 3600, LOADS_MAX = 65536 };

#define TIME_MS_MAX (INT64_C(1) << 53)

static const struct option_spec *const load_parameters[] = {
    PARAMETER("since", "MS", "only samples after this time_ms", take_count, .most = TIME_MS_MAX),
    PARAMETER("until", "MS", "only samples up to this time_ms. It starts no sampling", take_count,
              .most = TIME_MS_MAX),
    PARAMETER("limit", "N", "the newest so many, by default 60; fewer if they would hold over 65,536 loads",
              take_count, .most = SAMPLES_MAX),
    NULL};

static json_t *load_to_json(const struct load_sample *sample, bool in_detail)
{
    json_t *load = json_array(), *frequency = json_array(), *memory = json_array();
    for (int cpu = 0; cpu < sample->cpu_count; cpu++) {
        int percent = sample->load_percent[cpu], mhz = sample->frequency_mhz[cpu];
        load = with_element(load, percent == LOAD_UNKNOWN ? json_null() : json_real(percent / 100.0));
        frequency = with_element(frequency, mhz ? json_integer(mhz) : json_null());
    }
    for (const struct node_memory *node = sample->nodes; node < sample->nodes + sample->node_count; node++)
        memory = with_element(memory, json_pack("{s:I, s:I, s:I}", "node", (json_int_t)node->node,
                                                "used_bytes", (json_int_t)node->used_bytes, "total_bytes",
                                                (json_int_t)node->total_bytes));
    json_t *json =
        json_pack("{s:I, s:f}", "time_ms", (json_int_t)sample->time_ms, "seconds", sample->seconds);
    json = with_member(json, "load", load);
    json = with_member(json, "frequency_mhz", frequency);
    json = with_member(json, "memory", memory);
    return with_member(json, "power_watts", number_to_json(in_detail ? sample->watts : sample->coarse_watts));
}

static json_t *sources_to_json(const char *const reasons[GAUGE_COUNT])
{
    static const char *const names[GAUGE_COUNT] = {"load", "frequency", "memory", "power"};
    json_t *json = json_object();
    for (int i = 0; i < GAUGE_COUNT; i++) {
        const char *basis = basis_names[reasons[i] ? BASIS_ABSENT : BASIS_MEASURED];
        json = with_member(json, names[i], json_pack("{s:s, s:s*}", "basis", basis, "reason", reasons[i]));
    }
    return json;
}

struct gathering {
    json_t *samples; /* NULL once memory has run out */
    int64_t samples_left, loads_left;
    bool in_detail, more;
};

static bool gather(void *context, const struct load_sample *sample)
{
    struct gathering *gathering = context;
    gathering->loads_left -= sample->cpu_count;
    gathering->more = --gathering->samples_left < 0 || gathering->loads_left < 0;
    if (gathering->more)
        return false;
    if (json_array_insert_new(gathering->samples, 0, load_to_json(sample, gathering->in_detail)) != 0) {
        json_decref(gathering->samples);
        gathering->samples = NULL;
    }
    return gathering->samples;
}

static struct reply get_load(const struct call *call)
{
    struct service *service = call->service;
    const json_t *until = json_object_get(call->query, "until");
    int64_t limit = call_count(call, "limit");
    struct gathering gathering = {.samples = json_array(),
                                  .samples_left = limit ? limit : SAMPLES_DEFAULT,
                                  .loads_left = LOADS_MAX,
                                  .in_detail = call->caller.administrator};
    struct error error;
    if ((!until && !monitor_watch(service, &error)) ||
        !monitor_visit(service, call_count(call, "since"), until ? json_integer_value(until) : TIME_MS_MAX,
                       gather, &gathering, &error)) {
        json_decref(gathering.samples);
        return reply_error(HTTP_SERVICE_UNAVAILABLE, &error);
    }
    struct monitor_status status = monitor_status(service);
    json_t *json = json_pack("{s:b, s:f, s:I}", "always_on", (int)service->settings->monitoring,
                             "interval_seconds", status.interval_seconds, "retention_seconds",
                             (json_int_t)service->settings->monitor_retention_seconds);
    json = with_member(json, "sources", sources_to_json(status.reasons));
    json = with_member(json, "samples", gathering.samples);
    return reply_json(with_member(json, "more", json_boolean(gathering.more)));
}

static const struct route routes[] = {
    {"GET", "/v1/monitor", ACCESS_KNOWN_USER, ACCEPTS_NOTHING, load_parameters, .handle = get_load},
    {0},
};

const struct area monitor_area = {.routes = routes};
