/* spmv partition */
#include "profiler/questions/partition.h"
#include "client/command/advice/ask.h"
#include "client/command/cli/table.h"
#include "client/command/transport/remote.h"
#include "store/files/file.h"

#include <inttypes.h>
#include <string.h>

struct settings {
    struct partition_request question;
    const char *output_path, *name;
    bool no_store;
};

static bool print_parts(FILE *stream, const void *context, struct error *error)
{
    (void)error;
    const struct partition_findings *result = context;
    partition_write(stream, &result->partition, result->summary.rows);
    return true;
}

static json_t *upload(const char *name, const struct partition_findings *result, struct error *error)
{
    struct target target = {"/v1/partitions/import"};
    if (!target_add(&target, "name", name)) {
        error_set(error, ERROR_INVALID, "its name is too long");
        return NULL;
    }
    FILE *body = tmpfile();
    json_t *summary = partition_summary_to_json(&result->summary), *record = NULL;
    if (body && summary && json_dumpf(summary, body, JSON_COMPACT) == 0 && fputc('\n', body) != EOF &&
        print_parts(body, result, error) && !ferror(body) && fseek(body, 0, SEEK_SET) == 0)
        record =
            remote_call((struct remote_call){"POST", target.text, .upload = &(int){fileno(body)}}, error);
    else
        error_set(error, ERROR_SYSTEM, "cannot write a temporary file: %m");
    json_decref(summary);
    if (body)
        fclose(body);
    return record;
}

/* Returns its number in the catalogue, or 0. */
static int64_t store(const struct invocation *invocation, const struct partition_findings *result)
{
    const struct settings *settings = invocation->settings;
    if (settings->no_store || !remote_find())
        return 0;
    const char *path = invocation->operands[0];
    const char *name = settings->name ? settings->name : is_dash(path) ? "" : basename(path);
    struct error error;
    json_auto_t *record = upload(name, result, &error);
    if (!record) {
        struct error cause = error;
        error_set(&error, cause.code, "the partition is not in the catalogue: %s", cause.message);
        remote_do_without(&error);
    }
    int64_t id = member_integer(record, "id");
    return id;
}

static void write_figures(FILE *stream, const struct partition_summary *summary, int64_t id,
                          const struct csr *a)
{
    enum partition_objective objective = summary->request.objective;
    write_fact(stream, "Matrix", "%s", spell_shape(a).text);
    if (objective == PARTITION_BLOCKS)
        write_fact(stream, "Parts", "%s, of consecutive rows", spell_count(summary->request.parts).text);
    else
        write_fact(stream, "Parts", "%s, for the least %s, by %s", spell_count(summary->request.parts).text,
                   partition_objective_names[objective], partition_tool(objective));
    if (summary->cut >= 0)
        write_fact(stream, "Cut", "%s edge%s", spell_count(summary->cut).text, plural(summary->cut));
    write_fact(stream, "Cut nets", "%s", spell_count(summary->cut_nets).text);
    write_fact(stream, "Volume", "%s in %s message%s; at most %s to and from one part",
               spell_count(summary->volume).text, spell_count(summary->messages).text,
               plural(summary->messages), spell_count(summary->max_volume).text);
    write_fact(stream, "Imbalance", "%.2f%% of the mean entries", 100 * summary->imbalance);
    write_fact(stream, "Neighbours", "%.1f on average, at most %s", summary->mean_neighbours,
               spell_count(summary->max_neighbours).text);
    write_fact(stream, "Time", "%s", spell_seconds(summary->seconds).text);
    if (id)
        write_fact(stream, "Catalogue", "number %" PRId64, id);
}

static bool show(const struct asking *asking, json_t *json, const void *findings, struct error *error)
{
    const struct invocation *invocation = asking->invocation;
    const struct settings *settings = invocation->settings;
    const struct partition_findings *result = findings;
    const struct partition_summary *summary = &result->summary;
    if (settings->output_path &&
        !file_write(settings->output_path, invocation->operands, print_parts, result, error))
        return false;
    int64_t id = store(invocation, result);
    /* The tools round their bound, and so overstep it by a little. */
    if (!invocation->quiet && summary->request.objective != PARTITION_BLOCKS &&
        summary->imbalance > summary->request.tolerance + PARTITION_TOLERANCE_MIN)
        say("warning: the imbalance is %.1f%%, over the tolerance of %.1f%%; the rows may be too few or too "
            "uneven for %d parts",
            100 * summary->imbalance, 100 * summary->request.tolerance, summary->request.parts);
    if (invocation->format == OUTPUT_JSON)
        return (json_object_set_new(json, "id", id ? json_integer(id) : json_null()) == 0 &&
                json_object_set_new(json, "by_part", partition_parts_to_json(&result->partition)) == 0) ||
               fail_for_memory(error);
    bool aside = is_dash(settings->output_path);
    if (!aside || !invocation->quiet)
        write_figures(aside ? stderr : stdout, summary, id, asking->inquiry.a);
    return true;
}

static bool check_usage(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    return invocation->format != OUTPUT_JSON || !is_dash(settings->output_path) ||
           FAIL(error, ERROR_INVALID, "--json and the part numbers cannot both go to standard output");
}

static bool run_partition(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    return (!settings->output_path || file_check(settings->output_path, invocation->operands, error)) &&
           ask(invocation, &partition_question, show, error);
}

static void print_objectives(void)
{
    static const char *const meanings[PARTITION_OBJECTIVES] = {
        "the fewest edges of A + A^T between parts (METIS; the default)",
        "the fewest entries of x sent, were A symmetric (METIS)",
        "the fewest entries of x sent, for any pattern or shape (Zoltan)",
        "the fewest entries of x that are sent at all (Zoltan)",
        "equally many consecutive rows, as PETSc has by default"};
    puts("\nObjectives:");
    for (int i = 0; i < PARTITION_OBJECTIVES; i++)
        printf("  %-14s%s\n", partition_objective_names[i], meanings[i]);
}

#define FIELD(name) offsetof(struct settings, name)

const struct subcommand partition_subcommand = {
    .name = "partition",
    ONE_MATRIX_FILE,
    .questions = {&partition_question},
    .options = OPTIONS(
        OWN("output", "FILE", "write the part of each row, counting from 0", take_text, FIELD(output_path)),
        OWN("name", "TEXT", "its name in the catalogue (default: the file's)", take_text, FIELD(name)),
        OWN("no-store", NULL, "leave it out of the daemon's catalogue", take_flag, FIELD(no_store)),
        &json_option, &quiet_option),
    .settings_bytes = sizeof(struct settings),
    .check = check_usage,
    .run = run_partition,
    .summary = "split the rows among ranks, and show what they must exchange",
    .description =
        "Splits the rows into parts with about equally many entries, and prints the cut, the volume "
        "of x that one product sends, the imbalance, the neighbours and the time. If the output is "
        "'-', standard output, the figures go to standard error. Where a daemon runs, the partition "
        "joins your catalogue, which 'spmv partitions' lists.",
    .more_help = print_objectives,
    .example = "spmv partition A.mtx --parts 64 --objective volume --output A.part",
};
