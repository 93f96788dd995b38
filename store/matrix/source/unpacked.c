#include "store/matrix/source/unpacked.h"

#include "store/matrix/source/source.h"

#include <stdlib.h>

static ssize_t read_source(void *source, char *buffer, size_t bytes)
{
    return source_read(source, buffer, (int64_t)bytes);
}

static int close_source(void *source)
{
    source_close(source, false);
    free(source);
    return 0;
}

FILE *unpacked_open(int descriptor, const char *name, const struct read_options *options, struct error *error)
{
    struct source *source = malloc(sizeof *source);
    if (!source) {
        fail_for_memory(error);
        return NULL;
    }
    FILE *stream = NULL;
    if (source_open(source, descriptor, name, options, error) &&
        !(stream =
              fopencookie(source, "r", (cookie_io_functions_t){.read = read_source, .close = close_source})))
        fail_for_memory(error);
    if (!stream)
        close_source(source);
    return stream;
}
