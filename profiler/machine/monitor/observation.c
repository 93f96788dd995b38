#include "profiler/machine/monitor/observation.h"

#include "kernels/base/numbers.h"
#include "profiler/json/fields.h"

#include <math.h>
#include <string.h>

enum { REASON_BYTES = 256 };

/* Far beyond any real figure, and safe to convert to an integer. */
#define AMOUNT_MAX 1e18

#define TEXT(member)                                                                                         \
    {                                                                                                        \
#member, offsetof(struct observation, member), sizeof((struct observation *)0)->member               \
    }

static const struct {
    const char *name;
    size_t offset, capacity;
} texts[] = {TEXT(label), TEXT(command), TEXT(host), TEXT(affinity), TEXT(cpus)};

static json_t *parts_to_json(const double *parts, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = with_element(array, count_to_json(parts[i]));
    return array;
}

static json_t *timeline_to_json(const struct observation *observation)
{
    int count = observation->interval_count;
    json_t *counts = json_array();
    for (int i = 0; i < observation->event_count; i++)
        counts = with_element(counts, parts_to_json(observation->events[i].counts.parts, count));
    json_t *json = with_member(json_object(), "seconds", parts_to_json(observation->interval_ends, count));
    json = with_member(json, "counts", counts);
    return with_member(json, "energy_joules", parts_to_json(observation->joules.parts, count));
}

static json_t *event_to_json(const struct observed_event *event)
{
    json_t *json = with_member(json_object(), "name", text_to_json(event->name));
    json_t *count = quantity_to_json(event->counts.total);
    if (!quantity_is_known(event->counts.total))
        return with_member(json, "count", count);
    json = with_member(json, "count", with_member(count, "value", count_to_json(event->counts.total.value)));
    return with_member(json, "counted_share", number_to_json(event->counted_share));
}

json_t *observation_to_json(const struct observation *observation)
{
    json_t *json = json_object();
    if (observation->id)
        json = with_member(json, "id", json_integer(observation->id));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        json = with_member(json, texts[i].name, text_to_json((const char *)observation + texts[i].offset));
    json = with_member(json, "started_at", json_integer(observation->started_at));
    json = with_member(json, "exit_status", json_integer(observation->exit_status));
    json = with_member(json, "signal", json_integer(observation->signal));
    json = with_member(json, "seconds", number_to_json(observation->seconds));
    json = with_member(json, "user_seconds", number_to_json(observation->user_seconds));
    json = with_member(json, "system_seconds", number_to_json(observation->system_seconds));
    json = with_member(json, "peak_memory_bytes", json_integer(observation->peak_memory_bytes));
    json = with_member(json, "context_switches", json_integer(observation->context_switches));
    json = with_member(json, "energy_joules", quantity_to_json(observation->joules.total));
    json_t *events = json_array();
    for (int i = 0; i < observation->event_count; i++)
        events = with_element(events, event_to_json(&observation->events[i]));
    json = with_member(json, "events", events);
    return observation->interval_count > 0 ? with_member(json, "timeline", timeline_to_json(observation))
                                           : json;
}

static bool is_amount(double value)
{
    return value >= 0 && value <= AMOUNT_MAX;
}

static void read_quantity(struct fields *fields, const char *name, struct quantity *quantity)
{
    *quantity = quantity_from_json(fields_member(fields, name));
    bool valid = quantity_is_known(*quantity) ? is_amount(quantity->value)
                                              : quantity->reason && strlen(quantity->reason) < REASON_BYTES;
    if (!valid)
        fields_refuse(fields, name, "a value from 0 with its basis, or absent with a short reason");
}

static bool read_event(const json_t *json, struct observed_event *event, struct error *error)
{
    struct fields fields = fields_open(json, "an event", error);
    fields_text(&fields, "name", event->name, sizeof event->name);
    read_quantity(&fields, "count", &event->counts.total);
    fields.optional = true;
    event->counted_share = 1;
    fields_number(&fields, "counted_share", 0, 1, &event->counted_share);
    return !fields.failed;
}

static bool read_parts(const json_t *array, int count, double *parts)
{
    if (!json_is_array(array) || json_array_size(array) != (size_t)count)
        return false;
    for (int i = 0; i < count; i++) {
        const json_t *part = json_array_get(array, i);
        parts[i] = json_is_number(part) ? json_number_value(part) : NAN;
        if (!json_is_null(part) && !is_amount(parts[i]))
            return false;
    }
    return true;
}

static bool read_interval_ends(const json_t *array, struct observation *observation)
{
    if (json_array_size(array) > INTERVALS_MAX)
        return false;
    observation->interval_count = (int)json_array_size(array);
    double *ends = observation->interval_ends;
    bool valid = read_parts(array, observation->interval_count, ends);
    for (int i = 0; valid && i < observation->interval_count; i++)
        valid = ends[i] >= (i > 0 ? ends[i - 1] : 0);
    return valid;
}

static bool read_timeline(const json_t *json, struct observation *observation, struct error *error)
{
    struct fields fields = fields_open(json, "the timeline", error);
    if (!read_interval_ends(fields_member(&fields, "seconds"), observation))
        fields_refuse(&fields, "seconds", "up to 256 times in order");
    int count = observation->interval_count;
    if (!fields.failed &&
        !read_parts(fields_member(&fields, "energy_joules"), count, observation->joules.parts))
        fields_refuse(&fields, "energy_joules", "an amount or null for each interval");
    const json_t *counts = fields_member(&fields, "counts");
    bool valid = json_is_array(counts) && json_array_size(counts) == (size_t)observation->event_count;
    for (int i = 0; valid && i < observation->event_count; i++)
        valid = read_parts(json_array_get(counts, i), count, observation->events[i].counts.parts);
    if (!valid)
        fields_refuse(&fields, "counts", "a list for each event, of an amount or null for each interval");
    return !fields.failed;
}

bool observation_from_json(const json_t *json, struct observation *observation, struct error *error)
{
    memset(observation, 0, sizeof *observation);
    struct fields fields = fields_open(json, "an observation", error);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char *text = (char *)observation + texts[i].offset;
        fields.optional = text != observation->command;
        fields_text(&fields, texts[i].name, text, texts[i].capacity);
    }
    fields.optional = true;
    fields_int64(&fields, "id", 1, INT64_MAX, &observation->id);
    fields_int(&fields, "signal", 0, 127, &observation->signal);
    const json_t *timeline = fields_member(&fields, "timeline");

    fields.optional = false;
    fields_int64(&fields, "started_at", 0, INT64_C(1) << 36, &observation->started_at);
    fields_int(&fields, "exit_status", 0, 255, &observation->exit_status);
    fields_number(&fields, "seconds", 0, AMOUNT_MAX, &observation->seconds);
    fields_number(&fields, "user_seconds", 0, AMOUNT_MAX, &observation->user_seconds);
    fields_number(&fields, "system_seconds", 0, AMOUNT_MAX, &observation->system_seconds);
    fields_int64(&fields, "peak_memory_bytes", 0, INT64_MAX, &observation->peak_memory_bytes);
    fields_int64(&fields, "context_switches", 0, INT64_MAX, &observation->context_switches);
    read_quantity(&fields, "energy_joules", &observation->joules.total);
    const json_t *events = fields_member(&fields, "events");
    if (!json_is_array(events) || json_array_size(events) > OBSERVED_EVENTS_MAX)
        fields_refuse(&fields, "events", "a list of up to 32 events");
    if (fields.failed)
        return false;
    observation->event_count = (int)json_array_size(events);
    for (int i = 0; i < observation->event_count; i++)
        if (!read_event(json_array_get(events, i), &observation->events[i], error))
            return false;
    return !timeline || read_timeline(timeline, observation, error);
}
