/* spmv monitor */
#include "client/command/cli/answer.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

struct settings {
    bool follow;
    int last;
};

static double number_at(const json_t *array, size_t index)
{
    const json_t *number = json_array_get(array, index);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

struct spread {
    double mean, most; /* NaN if there are no numbers */
};

static struct spread spread_of(const json_t *array)
{
    double sum = 0, count = 0, most = NAN;
    for (size_t i = 0; i < json_array_size(array); i++) {
        double number = number_at(array, i);
        sum += isnan(number) ? 0 : number;
        count += !isnan(number);
        most = fmax(most, number);
    }
    return (struct spread){count > 0 ? sum / count : NAN, most};
}

static struct phrase spell_whole(double value, const char *unit)
{
    return isnan(value) ? phrase("-") : phrase("%.0f%s", value, unit);
}

static struct phrase spell_power(const json_t *sample)
{
    const json_t *watts = json_object_get(sample, "power_watts");
    return spell_whole(json_is_number(watts) ? json_number_value(watts) : NAN, " W");
}

static void fill_cpu(const void *sample, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    cells[0] = phrase("%d", row);
    cells[1] = spell_whole(100 * number_at(json_object_get(sample, "load"), row), "%");
    cells[2] = spell_whole(number_at(json_object_get(sample, "frequency_mhz"), row), " MHz");
}

static void print_present(const json_t *answer)
{
    static const struct table_column columns[] = {{"CPU", true}, {"Load", true}, {"Frequency", true}, {0}};
    const json_t *sample = json_array_get(json_object_get(answer, "samples"), 0);
    const json_t *memory = json_object_get(sample, "memory");
    table_print(columns, (int)json_array_size(json_object_get(sample, "load")), fill_cpu, sample);
    putchar('\n');
    for (size_t i = 0; i < json_array_size(memory); i++) {
        const json_t *node = json_array_get(memory, i);
        print_fact(phrase("NUMA node %" PRId64, member_integer(node, "node")).text, "%s of %s in use",
                   spell_bytes(member_integer(node, "used_bytes")).text,
                   spell_bytes(member_integer(node, "total_bytes")).text);
    }
    if (json_is_number(json_object_get(sample, "power_watts")))
        print_fact("Power", "%s", spell_power(sample).text);
    const char *name = NULL;
    json_t *source = NULL;
    json_object_foreach (json_object_get(answer, "sources"), name, source)
        if (json_object_get(source, "reason"))
            print_fact(phrase("No %s", name).text, "%s", member_text(source, "reason").text);
}

static struct phrase spell_second(int64_t time_ms)
{
    int64_t seconds = time_ms / 1000;
    return phrase("%s:%02d", spell_date(seconds).text, (int)(seconds % 60));
}

#define LINE "%-19s  %5s  %7s  %9s  %9s  %7s\n"

static void print_line(const json_t *sample)
{
    const json_t *memory = json_object_get(sample, "memory");
    int64_t used_bytes = 0;
    for (size_t i = 0; i < json_array_size(memory); i++)
        used_bytes += member_integer(json_array_get(memory, i), "used_bytes");
    struct spread load = spread_of(json_object_get(sample, "load"));
    printf(LINE, spell_second(member_integer(sample, "time_ms")).text, spell_whole(100 * load.mean, "%").text,
           spell_whole(100 * load.most, "%").text,
           spell_whole(spread_of(json_object_get(sample, "frequency_mhz")).mean, " MHz").text,
           json_array_size(memory) > 0 ? spell_bytes(used_bytes).text : "-", spell_power(sample).text);
}

/* Returns the time of the last, or `since` if there are none. */
static int64_t print_lines(const json_t *answer, bool as_json, int64_t since)
{
    const json_t *samples = json_object_get(answer, "samples");
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *sample = json_array_get(samples, i);
        since = member_integer(sample, "time_ms");
        if (!as_json)
            print_line(sample);
        else if (json_dumpf(sample, stdout, JSON_COMPACT) == 0)
            putchar('\n');
    }
    return since;
}

static bool run_monitor(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    bool as_json = invocation->format == OUTPUT_JSON;
    struct phrase target = phrase("/v1/monitor?limit=%d", settings->last ? settings->last : 1);
    json_t *answer = remote_request("GET", target.text, NULL, error);
    if (!settings->follow && (as_json || !settings->last))
        return answer_show(invocation, answer, print_present, error);
    if (answer && !as_json)
        printf(LINE, "Time", "Load", "Busiest", "Frequency", "Memory", "Power");
    for (int64_t since = 0; answer;) {
        since = print_lines(answer, as_json, since);
        json_decref(answer);
        if (!settings->follow || fflush(stdout) != 0) /* main reports a write error */
            return true;
        nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
        answer = remote_request("GET", phrase("/v1/monitor?since=%" PRId64, since).text, NULL, error);
    }
    return false;
}

const struct subcommand monitor_subcommand = {
    .name = "monitor",
    .options = OPTIONS(OWN("last", "N", "a line for each of the last N samples", take_int,
                           offsetof(struct settings, last), .least = 1, .most = 3600),
                       OWN("follow", NULL, "then a line every second, until interrupted", take_flag,
                           offsetof(struct settings, follow)),
                       &json_option),
    .settings_bytes = sizeof(struct settings),
    .run = run_monitor,
    .summary = "show the machine's load, frequency, memory and power",
    .description =
        "Shows each CPU and NUMA node as the daemon sees them now. The daemon samples while someone "
        "watches, and all the time if it was started with '--monitor on'.",
    .example = "spmv monitor --last 10 --follow",
};
