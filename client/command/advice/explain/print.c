#include "client/command/advice/explain/print.h"

#include "client/command/cli/table.h"
#include "client/command/machine/print.h"
#include "kernels/base/numbers.h"

#include <math.h>

/* Beyond this many, only the slowest, the median and the quickest thread have a row. */
enum { THREADS_LISTED = 8 };

static struct phrase spell_figure(double figure)
{
    if (figure < 0.01)
        return phrase("%.2g", figure);
    return phrase("%.*f", figure >= 100 ? 0 : figure >= 10 ? 1 : figure >= 0.1 ? 2 : 3, figure);
}

static const char *mark(enum basis basis)
{
    return basis == BASIS_ESTIMATED ? "~" : "";
}

static struct phrase spell_giga(double per_second)
{
    return spell_figure(per_second / 1e9);
}

static void fill_bound(const void *bounds, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    double rate = bound_get(bounds, &bound_table[row]);
    cells[0] = phrase("%s", bound_table[row].symbol);
    cells[1] = spell_giga(rate);
    cells[2] = spell_speedup(rate / ((const struct bounds *)bounds)->csr);
    cells[3] = phrase("%s", bound_table[row].meaning);
}

static void print_bounds(const struct explanation *explanation)
{
    static const struct table_column columns[] = {
        {"Bound", false}, {"Gflop/s", true}, {"Speedup", true}, {"Meaning", false}, {NULL, false}};
    putchar('\n');
    table_print(columns, BOUND_COUNT, fill_bound, &explanation->bounds);
    print_fact("Traffic", "at least %s, which streams at %s",
               spell_bytes((int64_t)explanation->evidence.csr_bytes).text,
               spell_bandwidth(explanation->evidence.bytes_per_second).text);
    for (int i = 0; i < explanation->class_count; i++)
        print_fact(phrase("Class %s", explanation->classes[i]->name).text, "calls for %s",
                   explanation->classes[i]->optimisation);
    if (explanation->class_count == 0)
        print_fact("Class", "none");
}

struct listing {
    const struct explanation *explanation;
    int count;
    int threads[THREADS_LISTED];
};

static struct listing list_threads(const struct explanation *explanation)
{
    const struct bounds_evidence *evidence = &explanation->evidence;
    struct listing listing = {explanation, evidence->threads, {0, 1, 2, 3, 4, 5, 6, 7}};
    if (listing.count <= THREADS_LISTED)
        return listing;
    struct spread spread = bounds_spread(evidence);
    const double wanted[] = {spread.slowest_seconds, spread.median_seconds, spread.quickest_seconds};
    listing.count = COUNT_OF(wanted);
    for (int row = 0; row < listing.count; row++)
        for (int thread = 0; thread < evidence->threads; thread++)
            if (fabs(evidence->parts[thread].seconds - wanted[row]) <
                fabs(evidence->parts[listing.threads[row]].seconds - wanted[row]))
                listing.threads[row] = thread;
    return listing;
}

static struct phrase spell_thread(const struct listing *listing, int row)
{
    static const char *const ranks[] = {"slowest", "median", "quickest"};
    return listing->count == listing->explanation->evidence.threads
               ? phrase("%d", row)
               : phrase("%s, %d", ranks[row], listing->threads[row]);
}

static void fill_thread(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct listing *listing = context;
    const struct thread_part *part = &listing->explanation->evidence.parts[listing->threads[row]];
    cells[0] = spell_thread(listing, row);
    cells[1] = spell_count(part->rows);
    cells[2] = spell_count(part->entries);
    cells[3] = spell_seconds(part->seconds);
}

static void print_threads(const struct explanation *explanation)
{
    static const struct table_column columns[] = {
        {"Thread", false}, {"Rows", true}, {"Entries", true}, {"Time", true}, {NULL, false}};
    struct listing listing = list_threads(explanation);
    putchar('\n');
    table_print(columns, listing.count, fill_thread, &listing);
}

static struct phrase spell_compared(const struct explanation *explanation,
                                    const struct compared_kernel *compared)
{
    return compared->threads == explanation->evidence.threads
               ? phrase("%s", compared->name)
               : phrase("%s, %d thread%s", compared->name, compared->threads, plural(compared->threads));
}

static void fill_kernel(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct compared_kernel *compared = &((const struct explanation *)context)->kernels[row];
    unsigned chosen = compared->roles & (1U << ROLE_ADVISED | 1U << ROLE_CLASSIFIED);
    cells[0] = phrase("%s", role_names[__builtin_ctz(chosen && row ? chosen : compared->roles)]);
    cells[1] = phrase("not run");
    cells[6] = spell_compared(context, compared);
    if (!quantity_is_known(compared->seconds))
        return;
    cells[1] = spell_seconds(compared->seconds.value);
    cells[2] = spell_speedup(compared->speedup.value);
    cells[3] = spell_figure(compared->flops_per_byte.value);
    cells[4] = spell_bandwidth(compared->bytes_per_second.value);
    double efficiency = compared->memory_efficiency.value;
    cells[5] = phrase("%.*f%%", percent_decimals(efficiency), 100 * efficiency);
}

static void print_kernels(const struct explanation *explanation)
{
    static const struct table_column columns[] = {
        {"Role", false},     {"Multiply", true},   {"Speedup", true}, {"flop/B", true},
        {"Best read", true}, {"Efficiency", true}, {"Kernel", false}, {NULL, false}};
    putchar('\n');
    table_print(columns, explanation->kernel_count, fill_kernel, explanation);
    struct quantity peak = explanation->formula_flops_per_second;
    print_fact("Gao, Bakos", "%s flop/B%s by their formula for single-precision CSR",
               spell_figure(explanation->formula_flops_per_byte.value).text,
               quantity_is_known(peak) ? phrase(" and %s Gflop/s", spell_giga(peak.value).text).text : "");
}

static struct phrase spell_roof(const struct roof *roof, double x, double unit)
{
    return phrase("%s (%s%s)", roof->name, mark(roof->basis), spell_figure(roof_height(roof, x) / unit).text);
}

static struct phrase spell_roofs(const struct placing *placing, double unit)
{
    double x = placing->x.value;
    if (placing->above && placing->below)
        return phrase("between %s and %s", spell_roof(placing->below, x, unit).text,
                      spell_roof(placing->above, x, unit).text);
    if (placing->above || placing->below)
        return phrase("%s %s", placing->above ? "under" : "over",
                      spell_roof(placing->above ? placing->above : placing->below, x, unit).text);
    return phrase("near no roof");
}

static void print_rooflines(const struct explanation *explanation)
{
    const struct compared_kernel *explained = explanation->explained;
    const struct placing *aware = &explained->placings[ROOFLINE_CACHE_AWARE];
    const struct placing *mansard = &explained->placings[ROOFLINE_MANSARD];
    putchar('\n');
    print_fact("Explained", "%s", explained->name);
    print_fact("Roofline", "%s Gflop/s at %s flop/B, %s", spell_giga(aware->y.value).text,
               spell_figure(aware->x.value).text, spell_roofs(aware, 1e9).text);
    print_fact("Mansard", "IPC %s (%s) at %s non-memory instructions per memory one,",
               spell_figure(mansard->y.value).text, basis_names[mansard->y.basis],
               spell_figure(mansard->x.value).text);
    print_fact("", "%s", spell_roofs(mansard, 1).text);
}

static void print_energy(const struct energy *energy)
{
    if (quantity_is_known(energy->watts))
        print_fact("Energy", "%.3g Gflop/s per watt, at %s W for the whole node",
                   energy->flops_per_joule.value / 1e9, spell_figure(energy->watts.value).text);
    else
        print_fact("Energy", "absent: %s", energy->watts.reason);
}

static void fill_counts(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct listing *listing = context;
    const struct explanation *explanation = listing->explanation;
    bool is_total = row == listing->count;
    const struct quantity *counts =
        is_total ? explanation->explained->counts : explanation->thread_counts[listing->threads[row]];
    cells[0] = is_total ? phrase("all") : phrase("%d", listing->threads[row]);
    for (int event = 0; event < COUNTED_COUNT; event++)
        cells[1 + event] =
            quantity_is_known(counts[event])
                ? phrase("%s%s", mark(counts[event].basis), spell_count(llround(counts[event].value)).text)
                : phrase("-");
}

static void print_counters(const struct explanation *explanation)
{
    const struct quantity *totals = explanation->explained->counts;
    struct table_column columns[COUNTED_COUNT + 2] = {{"Thread", false}};
    bool any = false;
    for (int event = 0; event < COUNTED_COUNT; event++) {
        columns[1 + event] = (struct table_column){counted_names[event], true};
        any |= quantity_is_known(totals[event]);
    }
    if (!any) {
        print_fact("Counters", "absent: %s", totals[0].reason);
        return;
    }
    struct listing listing = list_threads(explanation);
    putchar('\n');
    table_print(columns, listing.count + 1, fill_counts, &listing);
}

void explanation_print(const struct explanation *explanation)
{
    const struct twin *twin = explanation->inquiry.twin;
    struct twin_title title = twin_title(twin);
    int threads = explanation->evidence.threads;
    print_fact("Machine", "%s, on %d thread%s; times are %s", make_printable(title.text), threads,
               plural(threads), basis_names[explanation->basis]);
    putchar('\n');
    print_paragraph(stdout, explanation->verdict.text);
    print_bounds(explanation);
    print_threads(explanation);
    print_kernels(explanation);
    print_rooflines(explanation);
    print_energy(&explanation->energy);
    print_counters(explanation);
    putchar('\n');
    if (explanation->traced)
        trace_print(&explanation->trace);
    else
        print_fact("Trace", "absent: %s", explanation->trace_error.message);
    print_own_remarks("Assumed", &twin->assumptions);
}
