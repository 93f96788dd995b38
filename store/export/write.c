#include "store/export/export.h"

#include "profiler/core/features/features.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct export_seal export_seal(gnutls_hash_hd_t hash)
{
    unsigned char digest[EXPORT_DIGEST_BYTES];
    gnutls_hash_deinit(hash, digest);
    char digits[2 * EXPORT_DIGEST_BYTES + 1];
    for (size_t i = 0; i < EXPORT_DIGEST_BYTES; i++)
        snprintf(digits + 2 * i, 3, "%02x", digest[i]);
    struct export_seal seal;
    snprintf(seal.text, sizeof seal.text, "{\"sha256\":\"%s\"}", digits);
    return seal;
}

/* `opening` starts an object, up to the colon of its last member. */
static void put_line(struct export_writer *writer, const char *opening, const char *value)
{
    const char *parts[] = {opening, value, "}\n", NULL};
    for (const char **part = parts; *part; part++) {
        gnutls_hash(writer->hash, *part, strlen(*part));
        fputs(*part, writer->stream);
    }
}

bool export_begin(struct export_writer *writer, FILE *stream, const struct twin *twin, struct error *error)
{
    *writer = (struct export_writer){.stream = stream};
    json_auto_t *json = twin_to_json(twin, TWIN_FULL);
    char *text = json_dumps(json, JSON_COMPACT);
    bool begun = text && gnutls_hash_init(&writer->hash, GNUTLS_DIG_SHA256) == 0;
    if (begun) {
        char heading[128];
        snprintf(heading, sizeof heading, "\"version\":%d,\"feature_version\":%d,\"exported_at\":%" PRId64,
                 EXPORT_VERSION, FEATURE_VERSION, (int64_t)time(NULL));
        put_line(writer, "{\"format\":\"" EXPORT_FORMAT "\",", heading);
        put_line(writer, "{\"twin\":", text);
    }
    free(text);
    return begun || FAIL(error, ERROR_NO_MEMORY, "out of memory for an export");
}

void export_model(struct export_writer *writer, const char *stored)
{
    put_line(writer, "{\"model\":", stored);
}

void export_sample(struct export_writer *writer, const struct sample_record *sample)
{
    char opening[192];
    snprintf(opening, sizeof opening,
             "{\"origin\":\"%s\",\"measured_at\":%" PRId64
             ",\"cache_domains\":%d,\"numa_domains\":%d,\"sample\":",
             sample_origins[sample->origin].name, sample->measured_at, sample->key.span.cache_domains,
             sample->key.span.numa_domains);
    put_line(writer, opening, sample->text);
}

void export_end(struct export_writer *writer)
{
    fprintf(writer->stream, "%s\n", export_seal(writer->hash).text);
}
