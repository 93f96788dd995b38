#include "store/export/export.h"

#include "profiler/core/features/features.h"
#include "profiler/learn/model.h"
#include "profiler/learn/stored.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* These bound what the daemon itself comes to hold. */
enum { LINE_BYTES_MAX = 48 << 20, SAMPLE_BYTES_MAX = 1 << 20, SAMPLES_MAX = 100000 };

#define UPGRADE "; upgrade spmvd to import it"

struct reader {
    export_sample_taker *take;
    void *context;
    struct export_contents *contents;
    bool had_model;
    int64_t stale_samples;
};

static bool warn(struct reader *reader, json_t *sentence, struct error *error)
{
    return json_array_append_new(reader->contents->warnings, sentence) == 0 || fail_for_memory(error);
}

static bool read_heading(const char *line, size_t bytes, struct error *error)
{
    json_auto_t *json = json_loadb(line, bytes, JSON_REJECT_DUPLICATES, NULL);
    const char *format = json_string_value(json_object_get(json, "format"));
    bool is_export = format && strcmp(format, EXPORT_FORMAT) == 0;
    int64_t version = json_integer_value(json_object_get(json, "version"));
    int64_t feature_version = json_integer_value(json_object_get(json, "feature_version"));
    if (!is_export || version < 1)
        return FAIL(error, ERROR_INVALID,
                    "it is not a file from 'spmv export', or its first line is damaged");
    if (version > EXPORT_VERSION)
        return FAIL(error, ERROR_INVALID,
                    "it is in the newer format %" PRId64 ", and this release reads up to %d" UPGRADE, version,
                    EXPORT_VERSION);
    return feature_version <= FEATURE_VERSION ||
           FAIL(error, ERROR_INVALID,
                "it has the newer features of version %" PRId64 ", and this release those of %d" UPGRADE,
                feature_version, FEATURE_VERSION);
}

static bool read_twin(struct reader *reader, json_t *json, struct error *error)
{
    struct twin twin;
    bool valid = twin_from_json(json, &twin, error) &&
                 (twin.graph.count > 0 || FAIL(error, ERROR_INVALID, "the twin has no topology"));
    twin_free(&twin);
    reader->contents->twin = json_incref(json);
    return valid;
}

static bool is_older(const json_t *stored, const char *name, int present)
{
    json_int_t version = json_integer_value(json_object_get(stored, name));
    return version >= 1 && version < present;
}

static bool read_model(struct reader *reader, json_t *stored, struct error *error)
{
    reader->had_model = true;
    struct error cause;
    struct model *model = model_load(stored, &cause);
    if (model) {
        model_free(model);
        reader->contents->model = json_incref(stored);
        return true;
    }
    if (cause.code == ERROR_NOT_APPLICABLE || is_older(stored, "format", MODEL_FORMAT) ||
        is_older(stored, "feature_version", FEATURE_VERSION))
        return warn(reader, json_pack("s+", "the model is left out: ", cause.message), error);
    return FAIL(error, cause.code, "%s", cause.message);
}

static bool read_sample(struct reader *reader, const json_t *line, struct error *error)
{
    struct sample_record record = {0};
    const char *origin = "";
    struct fields fields = fields_open(line, "a sample's line", error);
    fields_string(&fields, "origin", &origin);
    fields_int64(&fields, "measured_at", 0, INT64_C(1) << 40, &record.measured_at);
    fields_int(&fields, "cache_domains", 0, GRAPH_CPUS_MAX, &record.key.span.cache_domains);
    fields_int(&fields, "numa_domains", 0, GRAPH_CPUS_MAX, &record.key.span.numa_domains);
    if ((record.origin = sample_origin_named(origin)) == SAMPLE_ORIGIN_COUNT)
        fields_refuse(&fields, "origin", "generated, upload or report");
    if (fields.failed)
        return false;
    const json_t *json = json_object_get(line, "sample");
    struct sample sample;
    if (!sample_from_json(json, &sample, error)) {
        reader->stale_samples++;
        return error->code == ERROR_NOT_APPLICABLE;
    }
    record.key = measurement_key_of(&sample.request, record.key.span);
    sample_free(&sample);
    char *text = json_dumps(json, JSON_COMPACT);
    record.text = text;
    bool taken = (text || fail_for_memory(error)) &&
                 (strlen(text) <= SAMPLE_BYTES_MAX ||
                  FAIL(error, ERROR_INVALID, "a sample is over %d bytes", SAMPLE_BYTES_MAX)) &&
                 (++reader->contents->samples <= SAMPLES_MAX ||
                  FAIL(error, ERROR_INVALID, "there are over %d samples", SAMPLES_MAX)) &&
                 reader->take(reader->context, &record, error);
    free(text);
    return taken;
}

static bool read_record(struct reader *reader, const char *line, size_t bytes, struct error *error)
{
    if (bytes > LINE_BYTES_MAX)
        return FAIL(error, ERROR_INVALID, "it is over %d bytes", LINE_BYTES_MAX);
    json_error_t fault;
    json_auto_t *json = json_loadb(line, bytes, JSON_REJECT_DUPLICATES, &fault);
    json_t *twin = json_object_get(json, "twin"), *model = json_object_get(json, "model");
    if (!json)
        return FAIL(error, ERROR_INVALID, "it is not JSON: %s", fault.text);
    if (!reader->contents->twin)
        return twin ? read_twin(reader, twin, error) : FAIL(error, ERROR_INVALID, "the twin must come first");
    if (model && !reader->had_model)
        return read_model(reader, model, error);
    if (json_object_get(json, "sample"))
        return read_sample(reader, json, error);
    return FAIL(error, ERROR_INVALID, "it is neither a sample nor the one model");
}

static bool starts_seal(const char *line)
{
    static const char opening[] = "{\"sha256\":";
    return strncmp(line, opening, strlen(opening)) == 0;
}

/* `line` is where the records ended; `bytes` is its length, or negative if there is none. */
static bool check_seal(FILE *stream, const char *line, ssize_t bytes, const struct export_seal *seal,
                       struct error *error)
{
    bool goes_on = bytes > 0 && getc(stream) != EOF;
    size_t length = strlen(seal->text);
    if (ferror(stream))
        return FAIL(error, ERROR_SYSTEM, "it cannot be read: %m");
    if (bytes < 0 && !feof(stream))
        return fail_for_memory(error);
    if (!goes_on && bytes <= (ssize_t)length)
        return FAIL(error, ERROR_INVALID, "it is cut short: it does not end with a whole checksum");
    if (bytes != (ssize_t)length + 1 || memcmp(line, seal->text, length) != 0 || line[length] != '\n')
        return FAIL(error, ERROR_INVALID, "it is damaged: its checksum does not match");
    return !goes_on || FAIL(error, ERROR_INVALID, "it is damaged: something follows its checksum");
}

/* Reading goes on past a bad record, since damage or a cut would be the better explanation. */
static bool read_lines(struct reader *reader, FILE *stream, char **line, struct error *error)
{
    size_t capacity = 0;
    ssize_t bytes = getline(line, &capacity, stream);
    gnutls_hash_hd_t hash = NULL;
    if (!read_heading(bytes > 0 ? *line : "", bytes > 0 ? (size_t)bytes : 0, error))
        return false;
    if (gnutls_hash_init(&hash, GNUTLS_DIG_SHA256) != 0)
        return fail_for_memory(error);
    struct error cause;
    int64_t bad_line = 0;
    for (int64_t number = 1; bytes > 0 && !starts_seal(*line); number++) {
        gnutls_hash(hash, *line, (size_t)bytes);
        if (number > 1 && !bad_line && !read_record(reader, *line, (size_t)bytes, &cause))
            bad_line = number;
        bytes = getline(line, &capacity, stream);
    }
    struct export_seal seal = export_seal(hash);
    return check_seal(stream, *line, bytes, &seal, error) &&
           (!bad_line || FAIL(error, cause.code, "line %" PRId64 ": %s", bad_line, cause.message));
}

bool export_read(FILE *stream, export_sample_taker *take, void *context, struct export_contents *contents,
                 struct error *error)
{
    *contents = (struct export_contents){.warnings = json_array()};
    struct reader reader = {.take = take, .context = context, .contents = contents};
    char *line = NULL;
    bool read = (contents->warnings || fail_for_memory(error)) && read_lines(&reader, stream, &line, error) &&
                (contents->twin || FAIL(error, ERROR_INVALID, "it holds no twin"));
    free(line);
    return read && (!reader.stale_samples ||
                    warn(&reader,
                         json_sprintf("samples that an upgrade has made stale are left out: %" PRId64,
                                      reader.stale_samples),
                         error));
}

void export_contents_free(struct export_contents *contents)
{
    json_decref(contents->twin);
    json_decref(contents->model);
    json_decref(contents->warnings);
    *contents = (struct export_contents){0};
}
