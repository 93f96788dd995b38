/* spmv partitions */
#include "client/command/cli/answer.h"
#include "profiler/cluster/partition/partition.h"
#include "store/files/file.h"

#include <inttypes.h>

enum { LIMIT_MAX = 1000 };

struct settings {
    const char *search, *objective, *tool, *output_path;
    int64_t parts, limit, offset;
    bool csv;
};

enum action { LIST, GET, ZIP, DELETE, ACTION_COUNT };

static const struct action_usage actions[ACTION_COUNT] = {
    {"list", "[ID...]", "those that match, the newest first (the default)"},
    {"get", "ID", "the part of each row"},
    {"zip", "[ID...]", "a zip with a file for each that matches"},
    {"delete", "ID", "delete one"},
};

static enum action action_of(const struct invocation *invocation)
{
    return (enum action)((const struct action_usage *)invocation->action - actions);
}

static void fill_partition(const void *partitions, int index, struct phrase cells[TABLE_COLUMNS_MAX])
{
    const json_t *partition = json_array_get(partitions, index);
    struct phrase name = member_text(partition, "name");
    bool has_cut = json_is_integer(json_object_get(partition, "cut"));
    cells[0] = phrase("%" PRId64, member_integer(partition, "id"));
    cells[1] = spell_date(member_integer(partition, "stored_at"));
    cells[2] = name.text[0] ? name : phrase("-");
    cells[3] = member_count(partition, "rows");
    cells[4] = member_count(partition, "parts");
    cells[5] = member_text(partition, "objective");
    cells[6] = has_cut ? member_count(partition, "cut") : phrase("-");
    cells[7] = member_count(partition, "volume");
    cells[8] = phrase("%.2f%%", 100 * member_number(partition, "imbalance"));
    cells[9] = spell_seconds(member_number(partition, "seconds"));
}

static void print_list(const json_t *answer)
{
    static const struct table_column columns[] = {{"Id", true},   {"Stored", false}, {"Matrix", false},
                                                  {"Rows", true}, {"Parts", true},   {"Objective", false},
                                                  {"Cut", true},  {"Volume", true},  {"Imbalance", true},
                                                  {"Time", true}, {NULL, false}};
    answer_print_page(answer, "partitions", columns, fill_partition);
}

static bool check_operands(const struct invocation *invocation, enum action action, struct error *error)
{

    for (int i = 1; i < invocation->operand_count; i++) {
        const char *id = invocation->operands[i];
        if (*id == '0' || !is_record_id(id))
            return FAIL(error, ERROR_INVALID, "'%s' is not an id, which is a number from the list", id);
    }
    return action == LIST || action == ZIP || invocation->operand_count == 2 ||
           FAIL(error, ERROR_INVALID, "%s needs one id, which is a number from the list",
                actions[action].name);
}

static bool check_usage(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    enum action action = action_of(invocation);
    if (!check_operands(invocation, action, error))
        return false;
    bool filters = settings->search || settings->objective || settings->tool || settings->parts ||
                   settings->limit || settings->offset;
    bool downloads = action == GET || action == ZIP, as_json = invocation->format == OUTPUT_JSON;
    if (filters && action != LIST && action != ZIP)
        return FAIL(error, ERROR_INVALID, "filters are for list and zip, not for %s", actions[action].name);
    if (settings->output_path && !downloads)
        return FAIL(error, ERROR_INVALID, "--output is for get and zip");
    if (action == ZIP && !settings->output_path)
        return FAIL(error, ERROR_INVALID, "zip needs a file, as in --output partitions.zip");
    if (settings->csv && as_json)
        return FAIL(error, ERROR_INVALID, "choose one of --csv and --json");
    return (settings->csv ? action == LIST : !as_json || !downloads) ||
           FAIL(error, ERROR_INVALID, "%s has no --%s", actions[action].name, as_json ? "json" : "csv");
}

static bool add_filters(struct target *target, const struct invocation *invocation, enum action action)
{
    const struct settings *settings = invocation->settings;
    const char *format = action == ZIP ? "zip" : settings->csv ? "csv" : NULL;
    bool fits = target_add(target, "search", settings->search) &&
                target_add(target, "objective", settings->objective) &&
                target_add(target, "tool", settings->tool) && target_add(target, "format", format) &&
                target_add_count(target, "parts", settings->parts) &&
                target_add_count(target, "limit", settings->limit) &&
                target_add_count(target, "offset", settings->offset);
    for (int i = 1; fits && i < invocation->operand_count; i++)
        fits = target_add(target, "ids", invocation->operands[i]);
    return fits;
}

static bool run_partitions(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    enum action action = action_of(invocation);
    struct target target = {"/v1/partitions"};
    if (action == GET || action == DELETE)
        snprintf(target.text, sizeof target.text, "/v1/partitions/%s%s", invocation->operands[1],
                 action == GET ? "/file" : "");
    else if (!add_filters(&target, invocation, action))
        return FAIL(error, ERROR_INVALID, "the filters are too long, or the ids too many");

    if (action == GET || action == ZIP || settings->csv)
        return remote_require(error) &&
               file_write(settings->output_path ? settings->output_path : "-", NULL, remote_download,
                          &(struct download){.target = target.text}, error);
    json_t *answer = remote_request(action == DELETE ? "DELETE" : "GET", target.text, NULL, error);
    if (answer && action == DELETE && invocation->format != OUTPUT_JSON)
        printf("Deleted partition %s.\n", invocation->operands[1]);
    return answer_show(invocation, answer, action == LIST ? print_list : NULL, error);
}

#define FIELD(name) offsetof(struct settings, name)

const struct subcommand partitions_subcommand = {
    .name = "partitions",
    .operands = "[ACTION [ID...]]",
    .most_operands = INT_MAX,
    .options =
        OPTIONS(OWN("search", "TEXT", "only those whose name holds this text", take_text, FIELD(search)),
                OWN("parts", "K", "only those with this many parts", take_count, FIELD(parts), .least = 1,
                    .most = PARTITION_PARTS_MAX),
                OWN("objective", "NAME", "only those with this objective", take_text, FIELD(objective)),
                OWN("tool", "NAME", "only those by metis, zoltan or none", take_text, FIELD(tool)),
                OWN("limit", "N", "at most this many (default: 50, or all in a CSV or zip)", take_count,
                    FIELD(limit), .least = 1, .most = LIMIT_MAX),
                OWN("offset", "N", "pass over the newest N", take_count, FIELD(offset), .most = INT32_MAX),
                OWN("output", "FILE", "where get and zip write", take_text, FIELD(output_path)),
                OWN("csv", NULL, "list every column as CSV", take_flag, FIELD(csv)), &json_option),
    .settings_bytes = sizeof(struct settings),
    .check = check_usage,
    .run = run_partitions,
    .summary = "list, download or delete your stored partitions",
    .description = "The daemon keeps what 'spmv partition' finds, and shows it to you alone.",
    .actions = ACTIONS(actions),
    .example = "spmv partitions zip --search A.mtx --objective volume --output A.zip",
};
