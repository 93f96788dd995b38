#include "client/command/advice/advise_ranks.h"

#include "client/command/advice/ranking.h"
#include "client/command/cli/table.h"
#include "client/command/machine/print.h"
#include "client/command/matrix/subject.h"

#include <unistd.h>

bool take_rank_counts(const struct command_option *option, const char *argument, void *field,
                      struct error *error)
{
    struct error cause;
    return rank_counts_parse(argument, field, &cause) ||
           FAIL(error, cause.code, "--%s %s", option->name, cause.message);
}

bool take_objective(const struct command_option *option, const char *argument, void *field,
                    struct error *error)
{
    if (!take_word(option, argument, field, error))
        return false;
    ++*(int *)field;
    return true;
}

bool advise_ranks_check(const struct invocation *invocation, struct error *error)
{
    const struct advise_settings *settings = invocation->settings;
    if (settings->counts.count == 0)
        return !(settings->seating.order || settings->seating.per_node || settings->objective ||
                 settings->partition_each || settings->per_rank) ||
               FAIL(error, ERROR_INVALID,
                    "--placement, --ranks-per-node, --objective, --partition-each and --per-rank need "
                    "--ranks");
    if (ranking_is_chosen(&settings->choice))
        return FAIL(error, ERROR_INVALID, "--ranks is for one machine at a time, not for all");
    return invocation->format != OUTPUT_ENV ||
           FAIL(error, ERROR_INVALID, "--ranks gives a table or JSON, not env");
}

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

static bool answer(const struct invocation *invocation, const struct subject *subject,
                   const struct twin *twin, struct scaling_request *request, struct error *error)
{
    const struct advise_settings *settings = invocation->settings;
    const struct csr *a = &subject->matrix.csr;
    if (!invocation->quiet && a->nnz > SCALING_MERGE_ENTRIES && isatty(STDERR_FILENO))
        request->progress = tell_progress;
    struct scaling scaling;
    bool ok = scaling_predict(&scaling, a, twin, request, error);
    if (ok && invocation->format == OUTPUT_JSON) {
        ok = print_json(
            with_member(scaling_to_json(&scaling, a, twin, settings->per_rank), "warnings", json_array()),
            error);
    } else if (ok) {
        subject_print(subject);
        print_scaling(&scaling, twin, settings->per_rank);
    }
    scaling_free(&scaling);
    return ok;
}

bool advise_ranks(const struct invocation *invocation, struct error *error)
{
    const struct advise_settings *settings = invocation->settings;
    struct scaling_request request = {.counts = settings->counts,
                                      .seating = settings->seating,
                                      .objective =
                                          settings->objective ? settings->objective - 1 : OBJECTIVE_DEFAULT,
                                      .partition_each = settings->partition_each,
                                      .reproducible = invocation->reproducible,
                                      .calls = invocation->calls};
    request.seating.threads = invocation->threads;
    struct twin twin;
    struct subject subject = {0};
    bool advised = machine_choose(&settings->choice, 0, &twin, error) &&
                   seating_fits(&request.seating, &twin, error) &&
                   read_matrix_file(&subject.matrix, invocation->operands[0], invocation, error) &&
                   answer(invocation, &subject, &twin, &request, error);
    matrix_free(&subject.matrix);
    twin_free(&twin);
    return advised;
}
