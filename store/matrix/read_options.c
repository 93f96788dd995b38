#include "store/matrix/read_options.h"

#include "profiler/options/option.h"
#include "profiler/text/number.h"
#include "store/matrix/formats/formats.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* The place of text[0, length) among `words`, which end with NULL, or -1. */
static int find_word(const char *text, size_t length, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0)
            return i;
    return -1;
}

#define FIND_WORD(text, length, ...) find_word(text, length, (const char *const[]){__VA_ARGS__, NULL})

static bool take_format(const struct option_spec *option, const char *text, void *field, struct error *error)
{
    (void)option;
    struct read_options *options = field;
    options->format = format_named(text);
    return options->format || strcasecmp(text, "auto") == 0 || TAKES(error, FORMAT_KEYS, text);
}

static bool take_base(const struct option_spec *option, const char *text, void *field, struct error *error)
{
    int first = 0;
    bool valid = take_word(option, text, &first, error);
    *(enum index_base *)field = first ? BASE_ONE : BASE_ZERO;
    return valid;
}

static bool parse_side(const char *text, size_t length, int64_t *side)
{
    double value = number_plain(text, length);
    bool valid = value >= 0 && value < 0x1p53 && value == trunc(value);
    *side = valid ? (int64_t)value : 0;
    return valid;
}

static bool take_shape(const struct option_spec *option, const char *text, void *field, struct error *error)
{
    (void)option;
    struct read_options *options = field;
    options->shape = strcasecmp(text, "fit") == 0 ? SHAPE_FIT : SHAPE_GIVEN;
    size_t length = strcspn(text, "xX");
    const char *cols = text[length] ? text + length + 1 : text;
    return options->shape == SHAPE_FIT ||
           (parse_side(text, length, &options->rows) && parse_side(cols, strlen(cols), &options->cols)) ||
           TAKES(error, "N, ROWSxCOLS or fit", text);
}

/* Each of two switches says the opposite of the other. */
static bool take_direction(const struct option_spec *option, const char *text, void *field,
                           struct error *error)
{
    struct read_options *options = field;
    bool is_on = false, valid = take_flag(option, text, &is_on, error);
    options->directed = is_on == (strcmp(option->name, "directed") == 0);
    options->undirected = !options->directed;
    return valid;
}

static bool take_columns(const struct option_spec *option, const char *text, void *field, struct error *error)
{
    (void)option;
    struct read_options *options = field;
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

static bool take_type(const struct option_spec *option, const char *text, void *field, struct error *error)
{
    int type = 0;
    bool valid = take_word(option, text, &type, error);
    *(struct stated_type *)field = (struct stated_type){valid, type};
    return valid;
}

static bool take_memory(const struct option_spec *option, const char *text, void *field, struct error *error)
{
    (void)option;
    struct read_options *options = field;
    size_t length = strcspn(text, "kKmMgGtTbB");
    int unit = FIND_WORD(text + length, strlen(text + length), "", "b", "b", "k", "kb", "kib", "m", "mb",
                         "mib", "g", "gb", "gib", "t", "tb", "tib");
    double bytes = ldexp(number_plain(text, length), 10 * (unit / 3));
    if (unit < 0 || !(bytes >= 1 && bytes < 0x1p62))
        return TAKES(error, "a size such as 500M or 8G", text);
    options->max_bytes = (int64_t)bytes;
    return true;
}

/* In the order of enum value_type. */
static const char *const type_names[VALUE_TYPE_COUNT + 1] = {"float64", "float32", "complex128", "complex64"};

#define FIELD(name) .offset = offsetof(struct read_options, name), .home = HOME_READING

const struct option_spec *const reading_options[] = {
    OWN("input-format", "NAME", FORMAT_KEYS, take_format, .home = HOME_READING, .example = "mtx",
        .api_help = "The file's format, in place of recognising it by content: " FORMAT_KEYS "."),
    OWN("index-base", "0|1", "the first id (default: 0 in a table, 1 in mtx)", take_base, FIELD(base),
        .words = (const char *const[]){"0", "1", NULL}),
    OWN("shape", "ROWSxCOLS", "a table's size, or 'fit' (default: largest id, square)", take_shape,
        .home = HOME_READING, .example = "100x200"),
    OWN("undirected", NULL, "each edge of a table goes both ways", take_direction, .home = HOME_READING),
    OWN("directed", NULL, "entries stand as listed, whatever the comments say", take_direction,
        .home = HOME_READING),
    OWN("columns", "LIST", "a table's columns, of row, col, value, imag and skip", take_columns,
        .home = HOME_READING, .example = "col,row,value"),
    OWN("value-type", "TYPE", "convert to float32, float64, complex64 or complex128", take_type,
        FIELD(value_type), .words = type_names,
        .api_help =
            "The type in which the matrix will be multiplied. By default it is that of the file or the "
            "description. A complex matrix cannot be made real."),
    OWN("petsc-scalar", "TYPE", "which of those a PETSc file holds", take_type, FIELD(petsc_scalar),
        .words = type_names, .api_help = "The type of a PETSc file's values, which it does not record."),
    NULL};

const struct option_spec read_memory_option = {"read-memory", "SIZE",
                                               "the most memory for reading, as 8G (default: all free)",
                                               take_memory, .home = HOME_READING};
