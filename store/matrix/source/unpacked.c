#include "store/matrix/source/unpacked.h"

#include "store/matrix/source/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static bool copy_source(struct source *source, FILE *stream)
{
    char block[1 << 14];
    int64_t got;
    while ((got = source_read(source, block, sizeof block)) > 0) {
        /* Parsed, JSON takes many times its length. */
        if (!source_afford(source, WHOLE_FILE, 16 * (double)source->offset))
            return false;
        if (fwrite(block, 1, got, stream) != (size_t)got)
            return OUT_OF_MEMORY(source);
    }
    return got == 0 && source_finish(source);
}

char *read_whole_file(const char *path, size_t *bytes, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        error_set(error, ERROR_SYSTEM, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *text = NULL;
    FILE *stream = open_memstream(&text, bytes);
    struct source source;
    bool ok = source_open(&source, descriptor, path, NULL, error) &&
              (stream ? copy_source(&source, stream) : fail_for_memory(error));
    source_close(&source, ok);
    close(descriptor);
    if (stream && fclose(stream) != 0)
        ok = fail_for_memory(error);
    if (ok)
        return text;
    free(text);
    return NULL;
}
