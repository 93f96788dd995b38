/* spmv events */
#include "client/command/cli/command.h"
#include "client/command/cli/output.h"
#include "profiler/json/fields.h"
#include "profiler/machine/counters/counter.h"
#include "profiler/machine/counters/energy.h"

#include <string.h>

struct search {
    const struct invocation *invocation;
    json_t *events; /* NULL once memory has run out */
};

static void consider(void *context, const struct named_event *named)
{
    struct search *search = context;
    for (int i = 0; i < search->invocation->operand_count; i++) {
        const char *word = search->invocation->operands[i];
        if (!strcasestr(named->name, word) && !strcasestr(named->description, word))
            return;
    }
    const char *reason = event_obstacle(&named->event);
    search->events = with_element(
        search->events, json_pack("{s:o, s:o, s:b, s:s*}", "name", text_to_json(named->name), "description",
                                  text_to_json(named->description), "opens", !reason, "reason", reason));
}

static json_t *availability_to_json(const char *reason)
{
    return json_pack("{s:b, s:s*}", "available", !reason, "reason", reason);
}

static const char *text_of(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

/* Those with this reason not to open, or with NULL those that do. Returns how many. */
static int list_events(const json_t *events, const char *reason, bool print)
{
    int count = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char *own = text_of(event, "reason");
        if (own && reason ? strcmp(own, reason) != 0 : own != reason)
            continue;
        count++;
        if (print)
            printf("%s%-24s %s\n", reason ? "  " : "", text_of(event, "name"), text_of(event, "description"));
    }
    return count;
}

static bool print_events(const json_t *answer, bool all, struct error *error)
{
    const json_t *events = json_object_get(answer, "events");
    if (json_array_size(events) == 0)
        puts("No event matches.");
    else if (list_events(events, NULL, true) == 0)
        puts("No matching event opens here.");
    json_t *told = json_object();
    if (!told)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *reason = text_of(json_array_get(events, i), "reason");
        if (!reason || json_object_get(told, reason))
            continue;
        json_object_set_new(told, reason, json_true());
        int count = list_events(events, reason, false);
        printf("\n%d event%s cannot be counted: %s.\n", count, plural(count), reason);
        list_events(events, reason, all);
    }
    json_decref(told);
    const char *native = text_of(json_object_get(answer, "processor_events"), "reason");
    const char *energy = text_of(json_object_get(answer, "energy"), "reason");
    putchar('\n');
    if (native)
        printf("The processor's own events are not listed: %s.\n", native);
    printf("Energy %s%s.\n", energy ? "cannot be measured: " : "can be measured", energy ? energy : "");
    return true;
}

static bool run_events(const struct invocation *invocation, struct error *error)
{
    struct search search = {invocation, json_array()};
    const char *native_reason = events_walk(consider, &search);
    struct energy_meter meter;
    energy_meter_open(&meter);
    json_t *answer = with_member(json_object(), "events", search.events);
    answer = with_member(answer, "processor_events", availability_to_json(native_reason));
    answer = with_member(answer, "energy", availability_to_json(meter.reason));
    energy_meter_close(&meter);
    if (invocation->format == OUTPUT_JSON || !answer)
        return print_json(answer, error);
    bool printed = print_events(answer, is_given(invocation, "all"), error);
    json_decref(answer);
    return printed;
}

const struct subcommand events_subcommand = {
    .name = "events",
    .operands = "[SEARCH]...",
    .most_operands = INT_MAX,
    .options = OPTIONS(OWN("all", NULL, "also name those that do not open", take_flag, .home = HOME_NONE),
                       &json_option),
    .run = run_events,
    .summary = "list the events that can be counted here",
    .description =
        "Tries to open each event as this user, lists those that do, and says why the rest do not. "
        "Each word of the search must be in the name or the description, in either case.",
    .example = "spmv events cache miss",
};
