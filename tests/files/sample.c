#include "tests/files/sample.h"
#include "profiler/options/list.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void keep_warning(void *context, const char *message)
{
    struct outcome *outcome = context;
    outcome->warning_count++;
    error_set(&outcome->warning, ERROR_NONE, "%s", message);
}

static int descriptor_holding(const void *data, size_t bytes)
{
    int descriptor = memfd_create("sample", 0);
    assert_true(descriptor >= 0);
    assert_int_equal(pwrite(descriptor, data, bytes, 0), bytes);
    return descriptor;
}

static struct outcome read_matrix(struct read_options options, const void *data, size_t bytes)
{
    struct outcome outcome = {0};
    options.max_bytes = options.max_bytes ? options.max_bytes : SAMPLE_LIMIT_BYTES;
    options.warn = keep_warning;
    options.context = &outcome;
    int descriptor = descriptor_holding(data, bytes);
    outcome.ok = matrix_read_descriptor(&outcome.matrix, descriptor, "sample", &options, &outcome.error);
    assert_int_equal(close(descriptor), 0);
    return outcome;
}

struct outcome read_matrix_bytes(const void *data, size_t bytes)
{
    return read_matrix((struct read_options){0}, data, bytes);
}

bool take_reading(struct read_options *options, const char *name, const char *text, struct error *error)
{
    struct option_list list = {.audience = FOR_COMMAND};
    options_add(&list, reading_options);
    options_add(&list, OPTIONS(&read_memory_option));
    const struct option_spec *option = options_find(&list, name);
    void *homes[OPTION_HOMES] = {[HOME_READING] = options};
    return option ? option_take(option, FOR_COMMAND, text, homes, error)
                  : FAIL(error, ERROR_NOT_FOUND, "no option");
}

struct outcome read_matrix_with(const char *options, const void *data, size_t bytes)
{
    struct read_options parsed = {0};
    char copy[200], *rest = NULL;
    snprintf(copy, sizeof copy, "%s", options);
    for (char *value = strtok_r(copy, "&", &rest); value; value = strtok_r(NULL, "&", &rest)) {
        const char *name = strsep(&value, "=");
        assert_true(take_reading(&parsed, name, value, NULL));
    }
    return read_matrix(parsed, data, bytes);
}

struct outcome read_matrix_on(int threads, const char *text)
{
    return read_matrix((struct read_options){.threads = threads, .max_bytes = 1 << 28}, text, strlen(text));
}

struct outcome read_matrix_text(const char *text)
{
    return read_matrix_bytes(text, strlen(text));
}

struct outcome read_vector_text(const char *text)
{
    struct outcome outcome = {0};
    struct read_options options = {
        .max_bytes = SAMPLE_LIMIT_BYTES, .warn = keep_warning, .context = &outcome};
    int descriptor = descriptor_holding(text, strlen(text));
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    outcome.ok = vector_read(&outcome.vector, path, &options, &outcome.error);
    close(descriptor);
    return outcome;
}

void assert_matrix(struct outcome outcome, const char *expected)
{
    if (!outcome.ok)
        fail_msg("expected %s, but: %s", expected, outcome.error.message);
    const struct csr *a = &outcome.matrix.csr;
    int parts = parts_of(matrix_is_complex(&outcome.matrix));
    char *found = NULL;
    size_t found_bytes;
    FILE *stream = open_memstream(&found, &found_bytes);
    assert_non_null(stream);
    fprintf(stream, "%" PRId64 "x%" PRId64, a->rows, a->cols);
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t entry = csr_start(a, row); entry < csr_start(a, row + 1); entry++) {
            double _Complex value = value_get_complex(a->values, a->value_type, entry);
            fprintf(stream, " %" PRId64 ",%" PRId64 "=%.15g", row + 1, csr_col(a, entry) + 1, __real__ value);
            if (parts == 2)
                fprintf(stream, "%+.15gi", __imag__ value);
        }
    fclose(stream);
    assert_string_equal(found, expected);
    assert_int_equal(a->nnz, csr_start(a, a->rows));
    assert_int_equal(a->wide_col, a->cols > INT32_MAX);
    free(found);
    matrix_free(&outcome.matrix);
}

void assert_refused(struct outcome outcome, const char *part)
{
    if (outcome.ok)
        fail_msg("read a file that should be refused with: %s", part);
    if (!strstr(outcome.error.message, part))
        fail_msg("expected \"%s\" in: %s", part, outcome.error.message);
    assert_null(strpbrk(outcome.error.message, "\r\n"));
    assert_null(outcome.matrix.csr.row_ptr);
    assert_null(outcome.vector.values);
    assert_int_equal(outcome.warning_count, 0);
}

void assert_warned(struct outcome outcome, const char *part)
{
    assert_int_equal(outcome.warning_count, 1);
    if (!strstr(outcome.warning.message, part))
        fail_msg("expected \"%s\" in: %s", part, outcome.warning.message);
}
