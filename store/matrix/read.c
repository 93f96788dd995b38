#include "store/matrix/read.h"

#include "store/matrix/formats/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool settle_type(struct source *source, struct matrix *matrix)
{
    const struct read_options *options = &source->options;
    enum value_type single = matrix_is_complex(matrix) ? VALUE_C64 : VALUE_F32;
    matrix->file_type = matrix->file_is_single ? single : matrix->csr.value_type;
    enum value_type type = options->widens ? matrix->csr.value_type : matrix->file_type;
    if (options->value_type.is_stated)
        type = options->value_type.type;
    struct error cause;
    return matrix_retype(matrix, type, options->max_bytes, &cause) ||
           SOURCE_FAIL(source, cause.code, WHOLE_FILE, "%s", cause.message);
}

bool matrix_read_descriptor(struct matrix *matrix, int descriptor, const char *name,
                            const struct read_options *options, struct error *error)
{
    *matrix = (struct matrix){0};
    struct source source;
    bool ok = source_open(&source, descriptor, name, options, error) && matrix_read_source(&source, matrix) &&
              settle_type(&source, matrix);
    source_close(&source, ok);
    if (!ok)
        matrix_free(matrix);
    return ok;
}

/* Returns a descriptor for the caller to close, or -1. */
static int open_path(const char *path, const char **name, struct error *error)
{
    bool is_standard_input = strcmp(path, "-") == 0;
    *name = is_standard_input ? "standard input" : path;
    int descriptor =
        is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        const char *cause = strerror(errno);
        char display[SOURCE_NAME_BYTES];
        source_display_name(display, *name);
        error_set(error, ERROR_SYSTEM, "%s: %s", display, cause);
    }
    return descriptor;
}

bool matrix_read(struct matrix *matrix, const char *path, const struct read_options *options,
                 struct error *error)
{
    *matrix = (struct matrix){0};
    const char *name;
    int descriptor = open_path(path, &name, error);
    if (descriptor < 0)
        return false;
    bool ok = matrix_read_descriptor(matrix, descriptor, name, options, error);
    close(descriptor);
    return ok;
}

bool vector_read(struct vector *vector, const char *path, const struct read_options *options,
                 struct error *error)
{
    *vector = (struct vector){0};
    const char *name;
    int descriptor = open_path(path, &name, error);
    if (descriptor < 0)
        return false;
    struct source source;
    bool ok = source_open(&source, descriptor, name, options, error) && vector_read_source(&source, vector);
    source_close(&source, ok);
    close(descriptor);
    if (!ok)
        vector_free(vector);
    return ok;
}
