/* spmv observations */
#include "client/command/cli/answer.h"
#include "client/command/machine/observe/print.h"

#include <inttypes.h>
#include <stdlib.h>

struct settings {
    const char *search;
    int64_t limit, offset;
    bool csv;
};

static void fill_run(const void *runs, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *run = json_array_get(runs, row);
    cells[0] = phrase("%" PRId64, member_integer(run, "id"));
    cells[1] = spell_date(member_integer(run, "started_at"));
    cells[2] = spell_seconds(member_number(run, "seconds"));
    cells[3] = phrase("%" PRId64, member_integer(run, "exit_status"));
    cells[4] = member_text(run, "affinity");
    cells[5] = member_text(run, "label");
    cells[6] = member_text(run, "command");
}

static bool list(const struct invocation *invocation, struct error *error)
{
    static const struct table_column columns[] = {
        {"Id", true},        {"Started", false}, {"Elapsed", true},  {"Status", true},
        {"Affinity", false}, {"Label", false},   {"Command", false}, {0}};
    const struct settings *settings = invocation->settings;
    struct target target = {"/v1/observations"};
    if (!target_add_count(&target, "offset", settings->offset) ||
        !target_add_count(&target, "limit", settings->limit) ||
        !target_add(&target, "format", settings->csv ? "csv" : NULL) ||
        !target_add(&target, "search", settings->search))
        return FAIL(error, ERROR_INVALID, "the search text is too long");
    if (settings->csv)
        return remote_download(stdout, &(struct download){.target = target.text}, error);
    json_t *answer = remote_request("GET", target.text, NULL, error);
    if (!answer || invocation->format == OUTPUT_JSON)
        return answer && print_json(answer, error);
    const json_t *runs = json_object_get(answer, "observations");
    int count = (int)json_array_size(runs);
    if (count > 0)
        table_print(columns, count, fill_run, runs);
    int64_t total = member_integer(answer, "total");
    if (total == 0)
        puts(settings->search ? "No run matches." : "There are no runs; 'spmv observe' stores one.");
    else if (count < total)
        printf("%d of %" PRId64 " run%s.\n", count, total, plural(total));
    json_decref(answer);
    return true;
}

static json_t *request_run(const char *method, const char *id, struct error *error)
{
    return remote_request(method, phrase("/v1/observations/%s", id).text, NULL, error);
}

/* One run, or two side by side. */
static bool show(const struct invocation *invocation, struct error *error)
{
    int count = invocation->operand_count - 1;
    json_t *answers[2] = {0};
    struct observation *runs = calloc(2, sizeof *runs);
    bool succeeded = runs || FAIL(error, ERROR_NO_MEMORY, "out of memory");
    for (int i = 0; succeeded && i < count && i < 2; i++)
        succeeded = (answers[i] = request_run("GET", invocation->operands[1 + i], error)) &&
                    observation_from_json(answers[i], &runs[i], error);
    if (succeeded && invocation->format == OUTPUT_JSON)
        succeeded =
            print_json(count == 1 ? observation_to_json(runs) : comparison_to_json(runs, runs + 1), error);
    else if (succeeded && count == 1)
        write_observation(stdout, runs);
    else if (succeeded)
        print_comparison(runs, runs + 1);
    json_decref(answers[0]);
    json_decref(answers[1]);
    free(runs);
    return succeeded;
}

static bool discard(const struct invocation *invocation, struct error *error)
{
    return answer_show(invocation, request_run("DELETE", invocation->operands[1], error), NULL, error);
}

static const struct action {
    struct action_usage usage;
    int id_count;
    bool (*run)(const struct invocation *invocation, struct error *error);
} actions[] = {
    {{"list", "", "your runs, the newest first (the default)"}, 0, list},
    {{"show", "ID", "one run's report"}, 1, show},
    {{"compare", "ID ID", "two runs side by side, with their ratios"}, 2, show},
    {{"delete", "ID", "remove a run"}, 1, discard},
};

static bool check_observations(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    const struct action *action = invocation->action;
    if (invocation->operand_count > 0 && invocation->operand_count != 1 + action->id_count)
        return FAIL(error, ERROR_INVALID, "%s takes %d id%s", action->usage.name, action->id_count,
                    plural(action->id_count));
    for (int i = 1; i < invocation->operand_count; i++)
        if (!is_record_id(invocation->operands[i]))
            return FAIL(error, ERROR_INVALID, "an id is a number, not '%s'", invocation->operands[i]);
    if (action->run != list && (settings->search || settings->limit || settings->offset || settings->csv))
        return FAIL(error, ERROR_INVALID, "--search, --limit, --offset and --csv go with list");
    return !settings->csv || invocation->format != OUTPUT_JSON ||
           FAIL(error, ERROR_INVALID, "choose one of --csv and --json");
}

static bool run_observations(const struct invocation *invocation, struct error *error)
{
    const struct action *action = invocation->action;
    return action->run(invocation, error);
}

const struct subcommand observations_subcommand = {
    .name = "observations",
    .operands = "[ACTION [ID]...]",
    .most_operands = 3,
    .options =
        OPTIONS(OWN("search", "TEXT", "list those with it in the label, command or affinity", take_text,
                    offsetof(struct settings, search)),
                OWN("limit", "N", "list at most N (default: 50)", take_count,
                    offsetof(struct settings, limit), .least = 1, .most = 1000),
                OWN("offset", "N", "pass over the first N", take_count, offsetof(struct settings, offset),
                    .most = INT_MAX),
                OWN("csv", NULL, "list every column as CSV", take_flag, offsetof(struct settings, csv)),
                &json_option),
    .settings_bytes = sizeof(struct settings),
    .check = check_observations,
    .run = run_observations,
    .summary = "list and compare the runs that observe stored",
    .description =
        "The daemon keeps each user's last 1,000 runs of 'spmv observe', and shows them to that user "
        "alone.",
    .actions = ACTIONS(actions),
    .example = "spmv observations compare 12 13",
};
