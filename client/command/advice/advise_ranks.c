#include "client/command/advice/advise.h"

#include "client/command/advice/ask.h"
#include "client/command/cli/table.h"
#include "client/command/machine/print.h"
#include "profiler/questions/scaling.h"

#include <unistd.h>

static struct phrase spell_exchange(double seconds)
{
    return seconds > 0 ? spell_seconds(seconds) : phrase("-");
}

static void fill_point(const void *points, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct scaling_point *point = (const struct scaling_point *)points + row;
    cells[0] = spell_count(point->ranks);
    cells[1] = spell_count(point->nodes);
    cells[2] = spell_seconds(point->compute_seconds);
    cells[3] = spell_exchange(point->exchange.staircase_seconds);
    cells[4] = spell_exchange(point->exchange.max_rate_seconds);
    cells[5] = spell_seconds(point->seconds);
    cells[6] = spell_speedup(point->speedup);
    cells[7] = phrase("%.0f%%", 100 * point->efficiency);
    cells[8] = phrase("%s", row == 0 ? "" : point->pays ? "yes" : "no");
}

static void fill_rank(const void *ranks, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const struct rank_forecast *rank = (const struct rank_forecast *)ranks + row;
    cells[0] = spell_count(row);
    cells[1] = spell_count(rank->part.entries);
    cells[2] = spell_count(rank->part.received);
    cells[3] = spell_count(rank->part.neighbours);
    cells[4] = spell_seconds(rank->compute_seconds);
    cells[5] = spell_exchange(rank->exchange.staircase_seconds);
    cells[6] = spell_exchange(rank->exchange.max_rate_seconds);
    cells[7] = spell_kernel(&rank->kernel);
}

static void print_ranks(const struct scaling_point *point)
{
    static const struct table_column columns[] = {
        {"Rank", true},      {"Entries", true},  {"Receives", true}, {"Neighbours", true}, {"Compute", true},
        {"Staircase", true}, {"Max-rate", true}, {"Kernel", false},  {NULL, false}};
    printf("\nOn %s rank%s:\n", spell_count(point->ranks).text, plural(point->ranks));
    table_print(columns, point->ranks, fill_rank, point->by_rank);
}

static void print_scaling(const struct scaling *scaling, const struct twin *twin, bool per_rank)
{
    static const struct table_column columns[] = {
        {"Ranks", true},    {"Nodes", true},   {"Compute", true},    {"Staircase", true}, {"Max-rate", true},
        {"Multiply", true}, {"Speedup", true}, {"Efficiency", true}, {"Pays", false},     {NULL, false}};
    const struct scaling_request *request = &scaling->request;
    struct twin_title title = twin_title(twin);
    print_fact("Machine", "%s", make_printable(title.text));
    print_fact("Ranks", "up to %d on a node, by %s, with %d thread%s each", request->seating.per_node,
               rank_order_names[request->seating.order], request->seating.threads,
               plural(request->seating.threads));
    print_fact("Partitions", "%s", partition_objective_names[request->objective]);
    putchar('\n');
    table_print(columns, scaling->count, fill_point, scaling->points);
    char verdict[REMARK_BYTES];
    scaling_verdict(scaling, verdict);
    putchar('\n');
    print_paragraph(stdout, verdict);
    putchar('\n');
    print_paragraph(stdout,
                    "Staircase and max-rate are two models of the exchange. Each time is the longest of any "
                    "rank; a multiply is compute and staircase together.");
    for (int i = 0; per_rank && i < scaling->count; i++)
        print_ranks(&scaling->points[i]);
    putchar('\n');
    print_links(twin);
    puts("\n* is measured, ~ is estimated; the rest is stated.");
    print_own_remarks("Assumed", &scaling->assumptions);
}

static void tell_progress(int ranks)
{
    say("partitioning for %s rank%s", spell_count(ranks).text, plural(ranks));
}

static bool show(const struct asking *asking, json_t *json, const void *scaling, struct error *error)
{
    const struct scaling_settings *settings = asking->inquiry.settings;
    if (asking->invocation->format == OUTPUT_JSON)
        return json_object_set_new(json, "warnings", json_array()) == 0 || fail_for_memory(error);
    asking_print_subject(asking);
    print_scaling(scaling, asking->inquiry.twin, settings->per_rank);
    return true;
}

bool advise_ranks(const struct invocation *invocation, struct error *error)
{
    struct scaling_settings *settings = invocation->settings;
    if (!invocation->quiet && isatty(STDERR_FILENO))
        settings->request.progress = tell_progress;
    return ask(invocation, &scaling_question, show, error);
}
