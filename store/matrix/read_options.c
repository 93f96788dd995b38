#include "store/matrix/read_options.h"

#include "profiler/text/number.h"
#include "store/matrix/formats/formats.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define TAKES(error, what, text) FAIL(error, ERROR_INVALID, "takes %s, not '%.60s'", what, text)

/* The place of text[0, length) among `words`, which end with NULL, or -1. */
static int find_word(const char *text, size_t length, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
            return i;
    return -1;
}

#define FIND_WORD(text, length, ...) find_word(text, length, (const char *const[]){__VA_ARGS__, NULL})

/* NaN unless it is a number without a comma. */
static double number_in(const char *text, size_t length)
{
    double value = NAN;
    enum number_form form = number_parse(text, length, &value);
    return form == NUMBER_PLAIN || form == NUMBER_POINT ? value : NAN;
}

static bool parse_format(struct read_options *options, const char *text, struct error *error)
{
    options->format = format_named(text);
    return options->format || strcasecmp(text, "auto") == 0 || TAKES(error, FORMAT_KEYS, text);
}

static bool parse_base(struct read_options *options, const char *text, struct error *error)
{
    int base = FIND_WORD(text, strlen(text), "0", "1");
    options->base = base == 1 ? BASE_ONE : BASE_ZERO;
    return base >= 0 || TAKES(error, "0 or 1", text);
}

static bool parse_side(const char *text, size_t length, int64_t *side)
{
    double value = number_in(text, length);
    bool valid = value >= 0 && value < 0x1p53 && value == trunc(value);
    *side = valid ? (int64_t)value : 0;
    return valid;
}

static bool parse_shape(struct read_options *options, const char *text, struct error *error)
{
    options->shape = strcasecmp(text, "fit") == 0 ? SHAPE_FIT : SHAPE_GIVEN;
    size_t length = strcspn(text, "xX");
    const char *cols = text[length] ? text + length + 1 : text;
    return options->shape == SHAPE_FIT ||
           (parse_side(text, length, &options->rows) && parse_side(cols, strlen(cols), &options->cols)) ||
           TAKES(error, "N, ROWSxCOLS or fit", text);
}

static bool parse_switch(const char *text, bool *is_on, bool *is_off, struct error *error)
{
    int word = text && *text ? FIND_WORD(text, strlen(text), "false", "true", "0", "1") : 1;
    *is_on = word % 2 == 1;
    *is_off = !*is_on;
    return word >= 0 || TAKES(error, "true or false", text);
}

static bool parse_undirected(struct read_options *options, const char *text, struct error *error)
{
    return parse_switch(text, &options->undirected, &options->directed, error);
}

static bool parse_directed(struct read_options *options, const char *text, struct error *error)
{
    return parse_switch(text, &options->directed, &options->undirected, error);
}

static bool parse_columns(struct read_options *options, const char *text, struct error *error)
{
    int uses[COLUMN_SKIPPED + 1] = {0};
    bool valid = true;
    options->column_count = 0;
    for (const char *at = text; at && valid;) {
        size_t length = strcspn(at, ",");
        int role = FIND_WORD(at, length, "row", "col", "value", "imag", "skip");
        valid = role >= 0 && options->column_count < COLUMNS_MAX;
        if (valid) {
            options->columns[options->column_count++] = role;
            uses[role]++;
        }
        at = at[length] ? at + length + 1 : NULL;
    }
    return (valid && uses[COLUMN_ROW] == 1 && uses[COLUMN_COL] == 1 && uses[COLUMN_REAL] <= 1 &&
            uses[COLUMN_IMAGINARY] <= uses[COLUMN_REAL]) ||
           TAKES(error, "a list of row, col and perhaps value, imag and skip, such as row,col,skip", text);
}

static bool parse_type(struct stated_type *stated, const char *text, struct error *error)
{
    for (enum value_type type = 0; type < VALUE_TYPE_COUNT; type++) {
        *stated = (struct stated_type){strcasecmp(text, value_type_name(type)) == 0, type};
        if (stated->is_stated)
            return true;
    }
    return TAKES(error, "float32, float64, complex64 or complex128", text);
}

static bool parse_petsc_scalar(struct read_options *options, const char *text, struct error *error)
{
    return parse_type(&options->petsc_scalar, text, error);
}

static bool parse_value_type(struct read_options *options, const char *text, struct error *error)
{
    return parse_type(&options->value_type, text, error);
}

static bool parse_memory(struct read_options *options, const char *text, struct error *error)
{
    size_t length = strcspn(text, "kKmMgGtTbB");
    int unit = FIND_WORD(text + length, strlen(text + length), "", "b", "b", "k", "kb", "kib", "m", "mb",
                         "mib", "g", "gb", "gib", "t", "tb", "tib");
    double bytes = ldexp(number_in(text, length), 10 * (unit / 3));
    if (unit < 0 || !(bytes >= 1 && bytes < 0x1p62))
        return TAKES(error, "a size such as 500M or 8G", text);
    options->max_bytes = (int64_t)bytes;
    return true;
}

const struct read_option read_option_table[READ_OPTION_COUNT] = {
    {"input-format", "NAME", FORMAT_KEYS, .parse = parse_format},
    {"index-base", "0|1", "the first id (default: 0 in a table, 1 in mtx)", .parse = parse_base},
    {"shape", "ROWSxCOLS", "a table's size, or 'fit' (default: largest id, square)", .parse = parse_shape},
    {"undirected", NULL, "each edge of a table goes both ways", .parse = parse_undirected},
    {"directed", NULL, "entries stand as listed, whatever the comments say", .parse = parse_directed},
    {"columns", "LIST", "a table's columns, of row, col, value, imag and skip", .parse = parse_columns},
    {"value-type", "TYPE", "convert to float32, float64, complex64 or complex128", .parse = parse_value_type},
    {"petsc-scalar", "TYPE", "which of those a PETSc file holds", .parse = parse_petsc_scalar},
    {"read-memory", "SIZE", "the most memory for reading, as 8G (default: all free)", .parse = parse_memory,
     .local = true},
};

const struct read_option *read_option_find(const char *name)
{
    for (int i = 0; i < READ_OPTION_COUNT; i++) {
        const char *known = read_option_table[i].name, *given = name;
        while (*known && *known == (*given == '_' ? '-' : *given))
            known++, given++;
        if (!*known && !*given)
            return &read_option_table[i];
    }
    return NULL;
}
