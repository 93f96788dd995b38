/* spmv generate */
#include "profiler/matrices/generate/generate.h"
#include "client/command/cli/command.h"
#include "client/command/cli/output.h"
#include "kernels/base/numbers.h"
#include "profiler/text/spelling.h"
#include "store/files/file.h"
#include "store/matrix/write.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { HELP_COLUMNS = 80, KIND_INDENT = 13, OWN_OPTIONS = 3 };

struct settings {
    struct preset given[PARAMETER_COUNT];
    int64_t seed;
    const char *output;
    int format; /* enum write_format */
};

static bool take_parameter(const struct option_spec *option, const char *argument, void *field,
                           struct error *error)
{
    struct preset *given = field;
    int word = 0;
    int64_t whole = 1;
    *given = (struct preset){.taken = true};
    switch (parameter_table[option->offset / sizeof *given].type) {
    case PARAMETER_REAL:
        return take_number(option, argument, &given->value, error);
    case PARAMETER_WORD:
        if (!take_word(option, argument, &word, error))
            return false;
        whole = word;
        break;
    case PARAMETER_WHOLE:
        if (!take_count(option, argument, &whole, error))
            return false;
        break;
    case PARAMETER_FLAG:
        break;
    }
    given->value = (double)whole;
    return true;
}

static const struct option_spec *options[OWN_OPTIONS + PARAMETER_COUNT + 1] = {
    OWN("seed", "N", "the same seed gives the same file (default: 0)", take_count,
        offsetof(struct settings, seed), .most = (INT64_C(1) << 53) - 1),
    OWN("output", "FILE", "write this file (default: standard output)", take_text,
        offsetof(struct settings, output)),
    OWN("output-format", "NAME", "mtx, rb, npz, petsc or metis (default: by extension)", take_word,
        offsetof(struct settings, format), .words = write_format_names),
};

_Static_assert(COUNT_OF(options) <= OPTIONS_MAX, "every parameter needs an option");
_Static_assert(offsetof(struct settings, given) == 0, "take_parameter finds the parameter by its offset");

/* The descriptor is constant, and C cannot derive one table from another while compiling. */
__attribute__((constructor)) static void add_parameter_options(void)
{
    static const char *const placeholders[] = {
        [PARAMETER_WHOLE] = "N", [PARAMETER_REAL] = "X", [PARAMETER_WORD] = "WORD", [PARAMETER_FLAG] = NULL};
    static struct option_spec made[PARAMETER_COUNT];
    for (int id = 0; id < PARAMETER_COUNT; id++) {
        const struct parameter *parameter = &parameter_table[id];
        made[id] = (struct option_spec){parameter->name,
                                        placeholders[parameter->type],
                                        parameter->help,
                                        take_parameter,
                                        id * sizeof(struct preset),
                                        .least = (double)parameter->least,
                                        .most = (double)parameter->most,
                                        .words = parameter->words};
        options[OWN_OPTIONS + id] = &made[id];
    }
}

static bool read_recipe(struct recipe *recipe, const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    if (!recipe_start(recipe, invocation->operands[0], settings->seed, error))
        return false;
    for (int id = 0; id < PARAMETER_COUNT; id++)
        if (settings->given[id].taken && !recipe_set(recipe, id, settings->given[id].value, error))
            return false;
    if (!recipe->generator->make && settings->format != WRITE_BY_EXTENSION)
        return FAIL(error, ERROR_INVALID,
                    "a tensor is written as FROSTT text, so --output-format does not apply");
    if (!recipe->generator->make && settings->output &&
        write_format_of(settings->output) != WRITE_BY_EXTENSION)
        return FAIL(
            error, ERROR_INVALID,
            "a tensor is written as FROSTT text, but the output is named like a matrix; end it in .tns");
    return recipe_check(recipe, error);
}

static bool check_usage(const struct invocation *invocation, struct error *error)
{
    struct recipe recipe;
    return read_recipe(&recipe, invocation, error);
}

/* FROSTT's format: an entry a line, as indices from 1 and then the value. */
static void print_entry(FILE *stream, const int64_t indices[3], double value)
{
    char line[3 * (COUNT_TEXT_BYTES + 1) + REAL_TEXT_BYTES + 1], *at = line;
    for (int mode = 0; mode < 3; mode++) {
        at = put_count(at, indices[mode] + 1);
        *at++ = ' ';
    }
    at = put_real(at, value);
    *at++ = '\n';
    fwrite(line, 1, at - line, stream);
}

static bool print_tensor(FILE *stream, const void *context, struct error *error)
{
    (void)error;
    const struct tensor *tensor = context;
    const struct pattern *fibres = &tensor->fibres, *entries = &tensor->entries;
    for (int64_t slice = 0; slice < fibres->rows && !ferror(stream); slice++)
        for (int64_t fibre = fibres->row_ptr[slice]; fibre < fibres->row_ptr[slice + 1]; fibre++)
            for (int64_t k = entries->row_ptr[fibre]; k < entries->row_ptr[fibre + 1]; k++)
                print_entry(stream, (int64_t[]){slice, fibres->col_idx[fibre], entries->col_idx[k]},
                            tensor->values[k]);
    return true;
}

static bool write_tensor(const struct recipe *recipe, const char *path, struct error *error)
{
    struct tensor tensor = {0};
    bool ok = file_check(path, NULL, error) && generate_tensor(&tensor, recipe, error) &&
              file_write(path, NULL, print_tensor, &tensor, error);
    tensor_free(&tensor);
    return ok;
}

static bool write_matrix(const struct recipe *recipe, const char *path, int format, struct error *error)
{
    char comment[512];
    size_t used = snprintf(comment, sizeof comment, "spmv generate, seed %" PRIu64 ": ", recipe->seed);
    recipe_describe(recipe, comment + used, sizeof comment - used);
    struct write_options writing = {.format = format, .comment = comment};
    struct csr a = {0};
    bool ok = matrix_write_check(path, &writing, error) && generate_matrix(&a, recipe, error) &&
              matrix_write(&a, path, &writing, error);
    generated_free(&a);
    return ok;
}

static bool run_generate(const struct invocation *invocation, struct error *error)
{
    const struct settings *settings = invocation->settings;
    const char *path = settings->output ? settings->output : "-";
    struct recipe recipe;
    return read_recipe(&recipe, invocation, error) &&
           (recipe.generator->make ? write_matrix(&recipe, path, settings->format, error)
                                   : write_tensor(&recipe, path, error));
}

/* Starts a new line where the item would not fit, and returns the column after it. */
static int print_item(const char *item, int column)
{
    if (column + 1 + (int)strlen(item) > HELP_COLUMNS)
        column = printf("\n%*s", KIND_INDENT - 1, "") - 1;
    return column + printf(" %s", item);
}

static void print_kind(const struct generator *generator)
{
    printf("  %-*s%s", KIND_INDENT - 2, generator->name, generator->summary);
    for (int id = 0, column = HELP_COLUMNS; id < PARAMETER_COUNT; id++) {
        struct preset preset = generator->presets[id];
        char value[32] = "";
        if (preset.taken && !isnan(preset.value))
            parameter_format(id, preset.value, value, sizeof value);
        if (preset.taken)
            column = print_item(phrase("--%s%s%s", parameter_table[id].name, *value ? " " : "", value).text,
                                column);
    }
    putchar('\n');
}

static void print_kinds(void)
{
    puts("\nWords:");
    for (const struct parameter *parameter = parameter_table; parameter < parameter_table + PARAMETER_COUNT;
         parameter++) {
        if (!parameter->words)
            continue;
        int column = printf("  %-*s", KIND_INDENT - 3, parameter->name);
        for (int i = 0; parameter->words[i]; i++)
            column = print_item(parameter->words[i], column);
        putchar('\n');
    }
    printf("\nKinds, with their options and defaults. Matrices also take all from --%s on.\n",
           parameter_table[FIRST_FINISHING_PARAMETER].name);
    for (const struct generator *generator = generator_table; generator->name; generator++)
        print_kind(generator);
}

const struct subcommand generate_subcommand = {
    .name = "generate",
    ONE_OPERAND("KIND", "a kind, such as stencil or rmat"),
    .options = options,
    .settings_bytes = sizeof(struct settings),
    .check = check_usage,
    .run = run_generate,
    .summary = "make a matrix or tensor with given features",
    .description =
        "Writes a random matrix of the given kind, as Matrix Market unless the file's name says otherwise, "
        "or a tensor in FROSTT's .tns format. The number of threads does not change the result.",
    .more_help = print_kinds,
    .example = "spmv generate mesh --rows 1e5 --unknowns 3 --definite --output A.mtx",
};
