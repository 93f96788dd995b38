/* spmv reorder */
#include "profiler/questions/reorder.h"
#include "client/command/advice/ask.h"
#include "client/command/cli/table.h"
#include "client/command/matrix/reorder/file.h"
#include "client/command/matrix/reorder/list.h"
#include "store/files/file.h"
#include "store/matrix/write.h"

#include <string.h>
#include <sys/stat.h>

struct settings {
    struct reorder_settings question;
    const char *output_path, *permutation_path;
    int output_format; /* enum write_format */
};

static bool fills_standard_output(const struct settings *settings)
{
    return is_dash(settings->output_path) || is_dash(settings->permutation_path);
}

static void fill_figure(const void *context, int row, struct phrase cells[TABLE_COLUMNS_MAX])
{
    static const char *const labels[] = {"Bandwidth", "Profile", "Group reuse rate", "Cache reuse rate"};
    const struct reorder_effect *effect = context;
    cells[0] = phrase("%s", labels[row]);
    for (int column = 1; column <= 2; column++) {
        const struct order_features *figures = column == 1 ? &effect->before : &effect->after;
        const struct phrase spelled[] = {spell_count(figures->bandwidth), spell_count(figures->profile),
                                         phrase("%.4f", figures->group_reuse_rate),
                                         phrase("%.4f", figures->cache_reuse_rate)};
        cells[column] = spelled[row];
    }
}

static void report(const struct invocation *invocation, const struct reorder_findings *found,
                   const struct csr *a)
{
    static const struct table_column columns[] = {
        {"", false}, {"Before", true}, {"After", true}, {NULL, false}};
    const struct reordering *reordering = &found->reordering;
    bool aside = fills_standard_output(invocation->settings);
    if (invocation->format == OUTPUT_JSON || (aside && invocation->quiet))
        return;
    FILE *stream = aside ? stderr : stdout;
    write_fact(stream, "Matrix", "%s", spell_shape(a).text);
    write_fact(stream, "Ordering", "%s, of %s", reorder_method_names[reordering->method],
               reordering->new_col ? "rows and columns alike" : "rows alone");
    write_fact(stream, "Time", "%s\n", spell_seconds(reordering->seconds).text);
    table_write(stream, columns, 4, fill_figure, &found->effect);
}

static bool write_matrix(const struct invocation *invocation, const struct reordering *reordering,
                         const struct csr *a, int threads, struct error *error)
{
    const struct settings *settings = invocation->settings;
    struct phrase comment = phrase("reordered by %s", reorder_method_names[reordering->method]);
    struct write_options options = {.format = settings->output_format,
                                    .inputs = invocation->operands,
                                    .comment = comment.text,
                                    .threads = threads};
    struct arena memory = {0};
    struct csr reordered;
    bool ok = reorder_apply(reordering, a, threads, &memory, &reordered, error) &&
              matrix_write(&reordered, settings->output_path, &options, error);
    arena_release(&memory);
    return ok;
}

static bool show(const struct asking *asking, json_t *json, const void *findings, struct error *error)
{
    (void)json;
    const struct invocation *invocation = asking->invocation;
    const struct settings *settings = invocation->settings;
    const struct reorder_findings *found = findings;
    const struct csr *a = asking->inquiry.a;
    bool ok =
        (!settings->output_path ||
         write_matrix(invocation, &found->reordering, a, asking->inquiry.threads, error)) &&
        (!settings->permutation_path ||
         permutation_write(&found->reordering, settings->permutation_path, invocation->operands, error));
    if (ok)
        report(invocation, found, a);
    return ok;
}

/* Neither file need exist yet, so it is their folders that are compared. */
static bool same_place(const char *first, const char *second)
{
    const char *paths[] = {first, second};
    struct stat folders[2];
    for (int i = 0; i < 2; i++) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s.", (int)(basename(paths[i]) - paths[i]), paths[i]);
        if (stat(folder, &folders[i]) != 0)
            return false;
    }
    return folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino &&
           strcmp(basename(first), basename(second)) == 0;
}

static bool check_usage(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    if (settings->output_path && settings->permutation_path &&
        same_place(settings->output_path, settings->permutation_path))
        return FAIL(error, ERROR_INVALID, "--output and --permutation name the same file");
    return invocation->format != OUTPUT_JSON || !fills_standard_output(settings) ||
           FAIL(error, ERROR_INVALID, "--json and a file cannot both go to standard output");
}

static bool run_reorder(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    struct write_options options = {.format = settings->output_format, .inputs = invocation->operands};
    return (!settings->output_path || matrix_write_check(settings->output_path, &options, error)) &&
           (!settings->permutation_path ||
            file_check(settings->permutation_path, invocation->operands, error)) &&
           ask(invocation, &reorder_question, show, error);
}

const struct subcommand reorder_subcommand = {
    .name = "reorder",
    ONE_MATRIX_FILE,
    .questions = {&reorder_question},
    .options = OPTIONS(OWN("output", "FILE", "write the reordered matrix, as the extension says", take_text,
                           offsetof(struct settings, output_path)),
                       OWN("output-format", "NAME", "auto, mtx, rb, npz, petsc or metis", take_word,
                           offsetof(struct settings, output_format), .words = write_format_names),
                       OWN("permutation", "FILE", "write the old row of each new one, counting from 0",
                           take_text, offsetof(struct settings, permutation_path)),
                       &threads_option, &json_option, &quiet_option),
    .settings_bytes = sizeof(struct settings),
    .check = check_usage,
    .run = run_reorder,
    .summary = "renumber rows and columns, and show what that changes",
    .description =
        "Finds an ordering, and prints the time that took with the bandwidth, the profile and the "
        "rates at which x is reused, before and after. It can write the reordered matrix, the "
        "permutation or both. If one of them is '-', standard output, the figures go to standard error.",
    .more_help = help_orderings,
    .example = "spmv reorder A.mtx --method rcm --output B.mtx --permutation order.txt",
};
