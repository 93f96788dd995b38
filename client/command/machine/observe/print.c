#include "client/command/machine/observe/print.h"

#include "client/command/cli/table.h"
#include "profiler/json/fields.h"
#include "profiler/machine/counters/event.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum unit { UNIT_COUNT, UNIT_SECONDS, UNIT_NANOSECONDS, UNIT_BYTES, UNIT_JOULES, UNIT_RATIO };

struct figure {
    const char *name;
    enum unit unit;
    struct quantity amount;
    const double *parts; /* or NULL */
    double counted_share;
};

struct figures {
    const struct observation *observation;
    int count;
    struct figure rows[OBSERVED_EVENTS_MAX + 8];
};

static struct quantity amount_of(const struct figures *figures, const char *name)
{
    for (int i = 0; i < figures->count; i++)
        if (strcasecmp(figures->rows[i].name, name) == 0)
            return figures->rows[i].amount;
    return quantity_absent("it was not asked for");
}

static void add_measured(struct figures *figures, const char *name, enum unit unit, double value)
{
    figures->rows[figures->count++] =
        (struct figure){.name = name, .unit = unit, .amount = quantity_of(value, BASIS_MEASURED)};
}

static void list_figures(const struct observation *run, struct figures *figures)
{
    *figures = (struct figures){.observation = run};
    add_measured(figures, "elapsed", UNIT_SECONDS, run->seconds);
    add_measured(figures, "user", UNIT_SECONDS, run->user_seconds);
    add_measured(figures, "system", UNIT_SECONDS, run->system_seconds);
    add_measured(figures, "peak memory", UNIT_BYTES, (double)run->peak_memory_bytes);
    add_measured(figures, "context switches", UNIT_COUNT, (double)run->context_switches);
    for (const struct observed_event *event = run->events; event < run->events + run->event_count; event++) {
        struct event code;
        bool is_time = event_encode(event->name, &code, NULL) && event_counts_nanoseconds(&code);
        figures->rows[figures->count++] =
            (struct figure){event->name, is_time ? UNIT_NANOSECONDS : UNIT_COUNT, event->counts.total,
                            event->counts.parts, event->counted_share};
    }
    struct quantity instructions = amount_of(figures, "instructions"), cycles = amount_of(figures, "cycles");
    if (quantity_is_known(instructions) && quantity_is_known(cycles) && cycles.value > 0)
        figures->rows[figures->count++] = (struct figure){
            .name = "instructions/cycle",
            .unit = UNIT_RATIO,
            .amount = quantity_of(instructions.value / cycles.value,
                                  instructions.basis == cycles.basis ? cycles.basis : BASIS_ESTIMATED)};
    figures->rows[figures->count++] = (struct figure){
        .name = "energy", .unit = UNIT_JOULES, .amount = run->joules.total, .parts = run->joules.parts};
}

static struct phrase spell_amount(struct quantity amount, enum unit unit)
{
    if (!quantity_is_known(amount))
        return phrase("absent");
    int64_t whole = (int64_t)fmin(amount.value, 0x1p62);
    struct phrase text = unit == UNIT_SECONDS       ? spell_seconds(amount.value)
                         : unit == UNIT_NANOSECONDS ? spell_seconds(amount.value * 1e-9)
                         : unit == UNIT_BYTES       ? spell_bytes(whole)
                         : unit == UNIT_COUNT
                             ? spell_count(whole)
                             : phrase("%.2f%s", amount.value, unit == UNIT_JOULES ? " J" : "");
    return phrase("%s%s", amount.basis == BASIS_MEASURED ? "" : "~", text.text);
}

/* The amount in a span of time, taking it to be even within each interval. NaN if none of it is known. */
static double rate_between(const struct observation *run, const double *parts, double from, double to)
{
    double amount = 0, seconds = 0;
    for (int i = 0; i < run->interval_count; i++) {
        double start = i > 0 ? run->interval_ends[i - 1] : 0, end = run->interval_ends[i];
        double overlap = fmin(end, to) - fmax(start, from);
        if (overlap > 0 && !isnan(parts[i])) {
            amount += parts[i] * overlap / (end - start);
            seconds += overlap;
        }
    }
    return seconds > 0 ? amount / seconds : NAN;
}

/* The rate in equal spans of the run, from 0 to 9 at its peak. */
static struct phrase spell_course(const struct observation *run, const double *parts)
{
    enum { SPANS_MAX = 24 };
    int spans = run->interval_count < SPANS_MAX ? run->interval_count : SPANS_MAX;
    double rates[SPANS_MAX], peak = 0;
    for (int i = 0; i < spans; i++) {
        rates[i] = rate_between(run, parts, run->seconds * i / spans, run->seconds * (i + 1) / spans);
        peak = fmax(peak, rates[i]);
    }
    struct phrase course = {""};
    for (int i = 0; spans > 1 && i < spans; i++)
        course.text[i] = (char)(!isfinite(rates[i]) ? '?'
                                : rates[i] > 0      ? '0' + lround(9 * (rates[i] / peak))
                                                    : '.');
    return course;
}

static void fill_figure(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct figures *figures = context;
    const struct figure *figure = &figures->rows[row];
    cells[0] = spell_text(figure->name);
    cells[1] = spell_amount(figure->amount, figure->unit);
    if (figure->parts && quantity_is_known(figure->amount))
        cells[2] = spell_course(figures->observation, figure->parts);
}

static bool shares_reason(const struct figure *a, const struct figure *b)
{
    return a->amount.reason && b->amount.reason && strcmp(a->amount.reason, b->amount.reason) == 0;
}

/* Each reason once, after all the names that it holds for. */
static void write_notes(FILE *stream, const struct figures *figures)
{
    const struct figure *end = figures->rows + figures->count;
    for (const struct figure *figure = figures->rows; figure < end; figure++) {
        if (figure->amount.basis == BASIS_ESTIMATED && figure->parts)
            fprintf(stream, "%s: scaled up from the %.0f%% of the time that it had a counter\n",
                    spell_text(figure->name).text, 100 * figure->counted_share);
        const struct figure *first = figures->rows;
        while (first < figure && !shares_reason(first, figure))
            first++;
        if (!figure->amount.reason || first < figure)
            continue;
        for (const struct figure *other = figure; other < end; other++)
            if (shares_reason(other, figure))
                fprintf(stream, "%s%s", other > figure ? ", " : "", spell_text(other->name).text);
        fprintf(stream, ": %s\n", spell_text(figure->amount.reason).text);
    }
}

static void write_heading(FILE *stream, const struct observation *run)
{
    char command[COMMAND_BYTES];
    memcpy(command, run->command, sizeof command);
    if (run->id)
        write_fact(stream, "Observation", "%" PRId64, run->id);
    if (*run->label)
        write_fact(stream, "Label", "%s", spell_text(run->label).text);
    write_fact(stream, "Command", "%s", make_printable(command));
    write_fact(stream, "CPUs", *run->affinity ? "%s (%s)" : "%s%s", spell_text(run->cpus).text,
               spell_text(run->affinity).text);
    if (run->signal)
        write_fact(stream, "Ended", "by signal %d (%s)", run->signal, strsignal(run->signal));
    else
        write_fact(stream, "Ended", "with status %d", run->exit_status);
    fputc('\n', stream);
}

void write_observation(FILE *stream, const struct observation *observation)
{
    static const struct table_column columns[] = {
        {"Figure", false}, {"Total", true}, {"Rate over time, 0 to 9", false}, {0}};
    struct figures figures;
    list_figures(observation, &figures);
    write_heading(stream, observation);
    table_write(stream, columns, figures.count, fill_figure, &figures);
    write_notes(stream, &figures);
}

struct comparison {
    struct figures first, second;
};

/* Leaves in `first` only the figures that both runs asked for. */
static void compare(const struct observation *first, const struct observation *second,
                    struct comparison *comparison)
{
    list_figures(first, &comparison->first);
    list_figures(second, &comparison->second);
    struct figure *rows = comparison->first.rows;
    int count = 0;
    for (int i = 0; i < comparison->first.count; i++) {
        bool shared = false;
        for (int j = 0; j < comparison->second.count; j++)
            shared |= strcasecmp(rows[i].name, comparison->second.rows[j].name) == 0;
        if (shared)
            rows[count++] = rows[i];
    }
    comparison->first.count = count;
}

static double ratio(struct quantity first, struct quantity second)
{
    return quantity_is_known(first) && quantity_is_known(second) ? second.value / first.value : NAN;
}

static void fill_comparison(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct comparison *comparison = context;
    const struct figure *figure = &comparison->first.rows[row];
    struct quantity other = amount_of(&comparison->second, figure->name);
    cells[0] = spell_text(figure->name);
    cells[1] = spell_amount(figure->amount, figure->unit);
    cells[2] = spell_amount(other, figure->unit);
    cells[3] =
        isfinite(ratio(figure->amount, other)) ? spell_speedup(ratio(figure->amount, other)) : phrase("-");
}

void print_comparison(const struct observation *first, const struct observation *second)
{
    static const struct table_column columns[] = {
        {"Figure", false}, {"First", true}, {"Second", true}, {"Second/first", true}, {0}};
    struct comparison comparison;
    compare(first, second, &comparison);
    write_heading(stdout, first);
    write_heading(stdout, second);
    table_print(columns, comparison.first.count, fill_comparison, &comparison);
}

json_t *comparison_to_json(const struct observation *first, const struct observation *second)
{
    struct comparison comparison;
    compare(first, second, &comparison);
    json_t *ratios = json_object();
    for (int i = 0; i < comparison.first.count; i++) {
        const struct figure *figure = &comparison.first.rows[i];
        ratios =
            with_member(ratios, figure->name,
                        number_to_json(ratio(figure->amount, amount_of(&comparison.second, figure->name))));
    }
    json_t *json = with_member(json_object(), "first", observation_to_json(first));
    json = with_member(json, "second", observation_to_json(second));
    return with_member(json, "ratios", ratios);
}
