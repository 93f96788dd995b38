/* spmv reorder */
#include "client/command/cli/table.h"
#include "client/command/matrix/reorder/file.h"
#include "client/command/matrix/reorder/list.h"
#include "client/command/matrix/subject.h"
#include "store/files/file.h"
#include "store/matrix/write.h"

#include <string.h>
#include <sys/stat.h>

struct settings {
    struct ordering_list method;
    const char *output_path, *permutation_path;
    int output_format; /* enum write_format */
};

static bool is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool fills_standard_output(const struct settings *settings)
{
    return is_standard_output(settings->output_path) || is_standard_output(settings->permutation_path);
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

static bool report(const struct invocation *invocation, const struct reordering *reordering,
                   const struct csr *a, int threads, struct error *error)
{
    static const struct table_column columns[] = {
        {"", false}, {"Before", true}, {"After", true}, {NULL, false}};
    bool aside = fills_standard_output(invocation->settings);
    if (aside && invocation->quiet)
        return true;
    struct reorder_effect effect;
    if (!reorder_measure(reordering, a, threads, &effect, error))
        return false;
    if (invocation->format == OUTPUT_JSON)
        return print_json(reorder_to_json(reordering, a, &effect, false), error);
    FILE *stream = aside ? stderr : stdout;
    write_fact(stream, "Matrix", "%s", spell_shape(a).text);
    write_fact(stream, "Ordering", "%s, of %s", reorder_method_names[reordering->method],
               reordering->new_col ? "rows and columns alike" : "rows alone");
    write_fact(stream, "Time", "%s\n", spell_seconds(reordering->seconds).text);
    table_write(stream, columns, 4, fill_figure, &effect);
    return true;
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

static bool reorder(const struct invocation *invocation, const struct matrix *matrix, struct error *error)
{
    const struct settings *settings = invocation->settings;
    const struct csr *a = &matrix->csr;
    struct share share;
    share_detect(&share, invocation->threads);
    struct reordering reordering;
    bool ok = reorder_compute(&reordering, settings->method.methods[0], a, share.threads, error) &&
              (!settings->output_path || write_matrix(invocation, &reordering, a, share.threads, error)) &&
              (!settings->permutation_path ||
               permutation_write(&reordering, settings->permutation_path, invocation->operands, error)) &&
              report(invocation, &reordering, a, share.threads, error);
    reorder_free(&reordering);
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
    if (settings->method.count != 1)
        return FAIL(error, ERROR_INVALID,
                    "reorder needs one --method: rcm, degree, gray, rabbit, amd or metis");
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
    return reorder_method_is_built(settings->method.methods[0], error) &&
           (!settings->output_path || matrix_write_check(settings->output_path, &options, error)) &&
           (!settings->permutation_path ||
            file_check(settings->permutation_path, invocation->operands, error)) &&
           with_matrix(invocation, reorder, error);
}

const struct subcommand reorder_subcommand = {
    .name = "reorder",
    ONE_MATRIX_FILE,
    .options = OPTIONS(
        OWN("method", "ORDERING", "one of those below", take_orderings, offsetof(struct settings, method)),
        OWN("output", "FILE", "write the reordered matrix, as the extension says", take_text,
            offsetof(struct settings, output_path)),
        OWN("output-format", "NAME", "auto, mtx, rb, npz, petsc or metis", take_word,
            offsetof(struct settings, output_format), .words = write_format_names),
        OWN("permutation", "FILE", "write the old row of each new one, counting from 0", take_text,
            offsetof(struct settings, permutation_path)),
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
