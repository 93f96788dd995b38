/* spmv partition */
#include "client/command/cli/table.h"
#include "client/command/matrix/subject.h"
#include "client/command/transport/remote.h"
#include "profiler/cluster/partition/summary.h"
#include "profiler/json/fields.h"
#include "store/files/file.h"

#include <inttypes.h>
#include <string.h>

struct settings {
    int parts, objective, seed;
    double tolerance;
    const char *output_path, *name;
    bool quick, no_store;
};

struct result {
    struct partition partition;
    struct partition_summary summary;
    int64_t id; /* in the catalogue, or 0 */
};

static bool fills_standard_output(const struct settings *settings)
{
    return settings->output_path && strcmp(settings->output_path, "-") == 0;
}

static bool print_parts(FILE *stream, const void *context, struct error *error)
{
    (void)error;
    const struct result *result = context;
    partition_write(stream, &result->partition, result->summary.rows);
    return true;
}

static json_t *upload(const char *name, const struct result *result, struct error *error)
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

static void store(const struct invocation *invocation, struct result *result)
{
    const struct settings *settings = invocation->settings;
    if (settings->no_store || !remote_find())
        return;
    const char *path = invocation->operands[0];
    const char *name = settings->name ? settings->name : strcmp(path, "-") == 0 ? "" : basename(path);
    struct error error;
    json_t *record = upload(name, result, &error);
    if (!record) {
        struct error cause = error;
        error_set(&error, cause.code, "the partition is not in the catalogue: %s", cause.message);
        remote_do_without(&error);
    }
    result->id = member_integer(record, "id");
    json_decref(record);
}

static void write_figures(FILE *stream, const struct result *result, const struct csr *a)
{
    const struct partition_summary *summary = &result->summary;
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
    if (result->id)
        write_fact(stream, "Catalogue", "number %" PRId64, result->id);
}

static bool report(const struct invocation *invocation, const struct result *result, const struct csr *a,
                   struct error *error)
{
    const struct partition_summary *summary = &result->summary;
    /* The tools round their bound, and so overstep it by a little. */
    if (!invocation->quiet && summary->request.objective != PARTITION_BLOCKS &&
        summary->imbalance > summary->request.tolerance + PARTITION_TOLERANCE_MIN)
        say("warning: the imbalance is %.1f%%, over the tolerance of %.1f%%; the rows may be too few or too "
            "uneven for %d parts",
            100 * summary->imbalance, 100 * summary->request.tolerance, summary->request.parts);
    if (invocation->format == OUTPUT_JSON) {
        json_t *json = with_member(partition_summary_to_json(summary), "id",
                                   result->id ? json_integer(result->id) : json_null());
        return print_json(with_member(json, "by_part", partition_parts_to_json(&result->partition)), error);
    }
    bool aside = fills_standard_output(invocation->settings);
    if (!aside || !invocation->quiet)
        write_figures(aside ? stderr : stdout, result, a);
    return true;
}

static bool partition_matrix(const struct invocation *invocation, const struct matrix *matrix,
                             struct error *error)
{
    const struct settings *settings = invocation->settings;
    struct partition_request request = {settings->objective, settings->parts, settings->tolerance,
                                        settings->seed, settings->quick};
    struct result result = {0};
    bool ok = partition_create(&result.partition, &matrix->csr, &request, error) &&
              partition_summarize(&result.summary, &result.partition, &matrix->csr, error) &&
              (!settings->output_path ||
               file_write(settings->output_path, invocation->operands, print_parts, &result, error));
    if (ok)
        store(invocation, &result);
    ok = ok && report(invocation, &result, &matrix->csr, error);
    partition_free(&result.partition);
    return ok;
}

static bool take_tolerance(const struct command_option *option, const char *argument, void *field,
                           struct error *error)
{
    (void)option;
    double *tolerance = field;
    *tolerance = option_number(argument);
    return partition_check_tolerance(*tolerance, error);
}

static bool check_usage(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    if (!settings->parts)
        return FAIL(error, ERROR_INVALID, "partition needs the number of parts, as in --parts 8");
    return invocation->format != OUTPUT_JSON || !fills_standard_output(settings) ||
           FAIL(error, ERROR_INVALID, "--json and the part numbers cannot both go to standard output");
}

static bool run_partition(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    return partition_is_installed(settings->objective, error) &&
           (!settings->output_path || file_check(settings->output_path, invocation->operands, error)) &&
           with_matrix(invocation, partition_matrix, error);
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
    .options = OPTIONS(
        OWN("parts", "K", "how many parts", take_int, FIELD(parts), .least = 1, .most = PARTITION_PARTS_MAX),
        OWN("objective", "NAME", "one of those below", take_word, FIELD(objective),
            .words = partition_objective_names),
        OWN("output", "FILE", "write the part of each row, counting from 0", take_text, FIELD(output_path)),
        OWN("tolerance", "X", "the imbalance to allow (default: 0.03)", take_tolerance, FIELD(tolerance)),
        OWN("seed", "N", "for the tool's random choices (default: 0)", take_int, FIELD(seed),
            .most = PARTITION_SEED_MAX),
        OWN("quick", NULL, "refine less", take_flag, FIELD(quick)),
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
