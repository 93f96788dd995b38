#include "store/matrix/formats/formats.h"

#include <string.h>
#include <strings.h>

/* In the order of recognition. */
static const struct file_format formats[] = {
    {"PETSc binary", {"petsc"}, petsc_recognise, .read = petsc_read},
    {"SciPy .npz", {"npz"}, npz_recognise, .read = npz_read},
    {"Matrix Market", {"mtx", "mm", "market", "matrix-market"}, market_recognise, .read = market_read},
    {"Rutherford-Boeing",
     {"rb", "hb", "boeing", "rutherford-boeing", "harwell-boeing"},
     boeing_recognise,
     .read = boeing_read},
    {"METIS graph",
     {"metis", "graph"},
     metis_recognise,
     .read = metis_read,
     .is_guessed = true,
     .doubt = "taken for a METIS graph; if it is a table, give --input-format table"},
    {"table",
     {"table", "edges", "edgelist", "triplets", "csv", "tsv"},
     table_recognise,
     .read = table_read,
     .is_guessed = true},
};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

const struct file_format *format_named(const char *key)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        for (int k = 0; k < FORMAT_KEYS_MAX && formats[i].keys[k]; k++)
            if (strcasecmp(key, formats[i].keys[k]) == 0)
                return &formats[i];
    return NULL;
}

const struct file_format *format_of(const struct source *source)
{
    if (source->options.format)
        return source->options.format;
    if (foreign_format_of(source, false))
        return NULL;
    for (int i = 0; i < FORMAT_COUNT; i++) {
        /* The body of many a foreign text would pass for a format that has no signature. */
        if (!formats[i].recognise(source))
            continue;
        const struct foreign_format *foreign = formats[i].is_guessed ? foreign_format_of(source, true) : NULL;
        return !foreign || foreign->is_table ? &formats[i] : NULL;
    }
    return NULL;
}

static void warn_of_unused_options(struct source *source, const struct file_format *format)
{
    const struct read_options *options = &source->options;
    bool for_tables = options->shape != SHAPE_SQUARE || options->undirected || options->column_count > 0 ||
                      (options->base != BASE_USUAL && format->read != market_read);
    if (for_tables && format->read != table_read)
        source_warn(source, WARNING_UNUSED_OPTION, WHOLE_FILE,
                    "this is not a table, so the options for tables have no effect");
}

bool matrix_read_source(struct source *source, struct matrix *matrix)
{
    if (source->head_bytes == 0)
        return REFUSE(source, WHOLE_FILE, "the file is empty");
    if (bundle_recognise(source))
        return bundle_read(source, matrix);
    const struct file_format *format = format_of(source);
    if (!format && !foreign_refuse(source))
        return false;
    /* Any other text is a table whose entries start late, or gets the table reader's refusal. */
    if (!format)
        format = format_named("table");
    warn_of_unused_options(source, format);
    bool ok = format->read(source, matrix);
    matrix->format = format->name;
    if (!ok && format->doubt && !source->options.format && source->error &&
        source->error->code == ERROR_INVALID) {
        struct error cause = *source->error;
        error_set(source->error, cause.code, "%s (%s)", cause.message, format->doubt);
    }
    return ok;
}
