#include "profiler/matrices/generate/recipe.h"

#include "profiler/core/host/share.h"
#include "profiler/matrices/generate/kinds.h"
#include "profiler/matrices/generate/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Roughly the most that generating holds at once, and the size below which nobody looks. */
enum { BYTES_PER_ENTRY = 16, BYTES_PER_ROW = 32, SMALL_BYTES = 1 << 26 };

bool generator_takes(const struct generator *generator, enum parameter_id id)
{
    return generator->presets[id].taken || (generator->make && id >= FIRST_FINISHING_PARAMETER);
}

static double preset_of(const struct generator *generator, enum parameter_id id)
{
    if (generator->presets[id].taken)
        return generator->presets[id].value;
    return id >= FIRST_FINISHING_PARAMETER ? parameter_table[id].preset : NAN;
}

static bool is_preset(const struct recipe *recipe, enum parameter_id id)
{
    double preset = preset_of(recipe->generator, id);
    return recipe->of[id] == preset || (isnan(preset) && isnan(recipe->of[id]));
}

bool recipe_start(struct recipe *recipe, const char *kind, uint64_t seed, struct error *error)
{
    char kinds[256] = "";
    for (const struct generator *generator = generator_table; generator->name; generator++) {
        if (strcmp(generator->name, kind) == 0) {
            *recipe = (struct recipe){.generator = generator, .seed = seed};
            for (int id = 0; id < PARAMETER_COUNT; id++)
                recipe->of[id] = preset_of(generator, id);
            return true;
        }
        size_t used = strlen(kinds);
        snprintf(kinds + used, sizeof kinds - used, "%s%s", used ? ", " : "", generator->name);
    }
    return FAIL(error, ERROR_INVALID, "there is no kind '%s'; the kinds are %s", kind, kinds);
}

static bool check_taken(const struct recipe *recipe, enum parameter_id id, struct error *error)
{
    return generator_takes(recipe->generator, id) ||
           FAIL(error, ERROR_INVALID, "the kind %s has no option --%s", recipe->generator->name,
                parameter_table[id].name);
}

bool recipe_set(struct recipe *recipe, enum parameter_id id, double value, struct error *error)
{
    recipe->of[id] = value;
    return check_taken(recipe, id, error);
}

static bool check_parameter(const struct recipe *recipe, enum parameter_id id, struct error *error)
{
    const struct parameter *parameter = &parameter_table[id];
    if (is_preset(recipe, id))
        return true;
    if (!check_taken(recipe, id, error))
        return false;
    int64_t most = parameter->most;
    while (parameter->words && parameter->words[most + 1])
        most++;
    double value = recipe->of[id];
    bool whole = parameter->type != PARAMETER_REAL;
    return (value >= (double)parameter->least && value <= (double)most &&
            (!whole || value == trunc(value))) ||
           FAIL(error, ERROR_INVALID, "--%s takes a %snumber from %" PRId64 " to %" PRId64 ", not %g",
                parameter->name, whole ? "whole " : "", parameter->least, most, value);
}

static bool check_finishing(const struct recipe *recipe, struct error *error)
{
    const double *of = recipe->of;
    bool dominant = of[P_DOMINANT] != 0 || of[P_DEFINITE] != 0;
    bool square = recipe_cols(recipe) == recipe_whole(recipe, P_ROWS);
    if (!square && (dominant || recipe_symmetry(recipe) != SYMMETRY_NATURAL))
        return FAIL(error, ERROR_INVALID, "only a square matrix can be symmetric, dominant or definite");
    if (!square && (of[P_NUMBERING] == NUMBERING_FRONT || of[P_NUMBERING] == NUMBERING_PATCHES))
        return FAIL(error, ERROR_INVALID, "only a square matrix can be numbered by a front or in patches");
    if (dominant && of[P_DIAGONAL] == DIAGONAL_EMPTY)
        return FAIL(error, ERROR_INVALID, "a dominant or definite matrix cannot have an empty diagonal");
    if (of[P_VALUES] == VALUES_STOCHASTIC && (dominant || recipe_symmetry(recipe) == SYMMETRY_VALUES))
        return FAIL(error, ERROR_INVALID, "stochastic values cannot also be symmetric, dominant or definite");
    if (!isnan(of[P_DISTINCT]) && of[P_VALUES] != VALUES_COUNTS && of[P_VALUES] != VALUES_FEW &&
        of[P_VALUES] != VALUES_THOUSANDS)
        return FAIL(error, ERROR_INVALID, "--distinct needs --values counts, few or thousands");
    return true;
}

/* Before boundaries, holes and entries that coincide take some away. */
static double expected_entries(const struct recipe *recipe)
{
    const double *of = recipe->of;
    double cols = (double)recipe_cols(recipe), per_row = fmax(of[P_PER_ROW], of[P_POINTS]);
    if (!isnan(of[P_DENSITY]))
        per_row = of[P_DENSITY] * cols * fmax(1, of[P_DEPTH]);
    else if (recipe->generator->make == make_elements)
        per_row = pow(of[P_ORDER] + 2, of[P_DIMENSIONS]);
    else if (recipe->generator->make == make_cells)
        per_row = 2 * pow(of[P_ORDER], of[P_DIMENSIONS] - 1) + 2;
    double on_rails = of[P_RAIL_FILL] * log1p(of[P_RAILS]) * (of[P_ROWS] + cols);
    return (of[P_ROWS] * per_row + on_rails) * of[P_UNKNOWNS] * of[P_UNKNOWNS];
}

bool recipe_check_memory(const struct recipe *recipe, struct error *error)
{
    double side = fmax(recipe->of[P_ROWS], recipe->generator->make ? (double)recipe_cols(recipe) / 4 : 0);
    double bytes = BYTES_PER_ENTRY * expected_entries(recipe) + BYTES_PER_ROW * side;
    double free_bytes = bytes < SMALL_BYTES ? INFINITY : (double)share_free_bytes();
    return bytes <= free_bytes ||
           FAIL(error, ERROR_NO_MEMORY, "that needs about %.3g GB of memory, and %.3g GB are free",
                bytes / 1e9, free_bytes / 1e9);
}

static bool check_size(const struct recipe *recipe, struct error *error)
{
    const double *of = recipe->of;
    double cols = (double)recipe_cols(recipe);
    if (of[P_PER_ROW] > cols)
        return FAIL(error, ERROR_INVALID, "%g entries in a row do not fit in %g columns; lower --per-row",
                    of[P_PER_ROW], cols);
    if (fmax(of[P_ROWS], cols) * of[P_UNKNOWNS] >= INT32_MAX)
        return FAIL(error, ERROR_INVALID, "that makes more than %d rows or columns", INT32_MAX - 1);
    return expected_entries(recipe) < INT32_MAX ||
           FAIL(error, ERROR_INVALID, "that makes about %.3g entries, and the limit is %d",
                expected_entries(recipe), INT32_MAX);
}

bool recipe_check(const struct recipe *recipe, struct error *error)
{
    for (int id = 0; id < PARAMETER_COUNT; id++)
        if (!check_parameter(recipe, id, error))
            return false;
    return check_finishing(recipe, error) && check_size(recipe, error) &&
           (!recipe->generator->check || recipe->generator->check(recipe, error));
}

void parameter_format(enum parameter_id id, double value, char *text, size_t size)
{
    const struct parameter *parameter = &parameter_table[id];
    if (parameter->words)
        snprintf(text, size, "%s", parameter->words[(int)value]);
    else
        snprintf(text, size, value == trunc(value) ? "%.0f" : "%.3g", value);
}

void recipe_describe(const struct recipe *recipe, char *text, size_t size)
{
    snprintf(text, size, "%s", recipe->generator->name);
    for (int id = 0; id < PARAMETER_COUNT; id++) {
        if (is_preset(recipe, id))
            continue;
        char value[32];
        parameter_format(id, recipe->of[id], value, sizeof value);
        size_t used = strlen(text);
        if ((size_t)snprintf(text + used, size - used, " %s=%s", parameter_table[id].name, value) >=
            size - used)
            text[used] = '\0';
    }
}

int64_t recipe_cols(const struct recipe *recipe)
{
    return recipe_whole(recipe, isnan(recipe->of[P_COLS]) ? P_ROWS : P_COLS);
}

int recipe_symmetry(const struct recipe *recipe)
{
    return recipe->of[P_DEFINITE] != 0 ? SYMMETRY_VALUES : (int)recipe->of[P_SYMMETRY];
}

bool recipe_needs_diagonal(const struct recipe *recipe)
{
    return recipe->of[P_DIAGONAL] == DIAGONAL_FULL || recipe->of[P_DOMINANT] != 0 ||
           recipe->of[P_DEFINITE] != 0;
}

double recipe_links(const struct recipe *recipe)
{
    double links = recipe->of[P_PER_ROW] - recipe_needs_diagonal(recipe);
    return recipe_symmetry(recipe) == SYMMETRY_NATURAL ? links : links / 2;
}

uint64_t recipe_seed(const struct recipe *recipe, enum step step)
{
    return random_stream(scramble(recipe->seed), step);
}
