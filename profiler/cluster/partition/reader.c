#include "profiler/cluster/partition/summary.h"

#include <inttypes.h>

static bool is_space(int byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* Skips white space. */
static bool is_at_end(FILE *stream)
{
    int byte = getc(stream);
    while (is_space(byte))
        byte = getc(stream);
    return ungetc(byte, stream) == EOF;
}

bool partition_reader_open(struct partition_reader *reader, FILE *stream, struct error *error)
{
    reader->stream = stream;
    json_error_t fault;
    json_auto_t *json = json_loadf(stream, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
    return (json ||
            FAIL(error, ERROR_INVALID, "the body must start with a summary in JSON: %s", fault.text)) &&
           partition_summary_from_json(&reader->summary, json, error);
}

static bool read_part(struct partition_reader *reader, int64_t row, int *part, struct error *error)
{
    int64_t rows = reader->summary.rows;
    int parts = reader->summary.request.parts, byte = 0;
    if (is_at_end(reader->stream))
        return FAIL(error, ERROR_INVALID, "there are %" PRId64 " part numbers for %" PRId64 " rows", row,
                    rows);
    while (*part < parts && (byte = getc(reader->stream)) >= '0' && byte <= '9')
        *part = 10 * *part + byte - '0';
    if (*part >= parts || (byte != EOF && !is_space(byte)))
        return FAIL(error, ERROR_INVALID,
                    "the part of row %" PRId64 ", counting from 0, is not a number from 0 to %d", row,
                    parts - 1);
    return row + 1 < rows || is_at_end(reader->stream) ||
           FAIL(error, ERROR_INVALID, "there is more after the part numbers of all %" PRId64 " rows", rows);
}

int partition_reader_next(struct partition_reader *reader, int64_t row, struct error *error)
{
    int part = 0;
    return read_part(reader, row, &part, error) ? part : -1;
}
