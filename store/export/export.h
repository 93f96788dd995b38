/* The file that carries a machine's twin, model and samples: lines of JSON, the last of which is the SHA-256
 * of the others. docs/fleet.md defines it, and every later release must read each version. */
#ifndef SPMV_STORE_EXPORT_EXPORT_H
#define SPMV_STORE_EXPORT_EXPORT_H

#include "profiler/machine/twin/twin.h"
#include "store/database/tables/samples.h"

#include <gnutls/crypto.h>

#define EXPORT_FORMAT "spmv-export"

enum { EXPORT_VERSION = 1, EXPORT_DIGEST_BYTES = 32 };

/* The last line, without its line break. */
struct export_seal {
    char text[sizeof "{\"sha256\":\"\"}" + (size_t)2 * EXPORT_DIGEST_BYTES];
};

/* Ends the hash. */
struct export_seal export_seal(gnutls_hash_hd_t hash);

struct export_writer {
    FILE *stream;
    gnutls_hash_hd_t hash;
};

/* If this succeeds, export_end must follow. */
bool export_begin(struct export_writer *writer, FILE *stream, const struct twin *twin, struct error *error);

/* `stored` is a model's stored form, on one line. */
void export_model(struct export_writer *writer, const char *stored);
void export_sample(struct export_writer *writer, const struct sample_record *sample);

/* The caller checks the stream. */
void export_end(struct export_writer *writer);

struct export_contents {
    json_t *twin;
    json_t *model;    /* NULL if there is none, or this build cannot use it */
    json_t *warnings; /* sentences on what is sound, but of no use to this release */
    int64_t samples;
};

typedef bool export_sample_taker(void *context, const struct sample_record *sample, struct error *error);

/* Checks all of the file. Samples are handed over as they come, so they count only if this succeeds. A file
 * that is damaged, cut short or too new is ERROR_INVALID. Free the contents in any case. */
bool export_read(FILE *stream, export_sample_taker *take, void *context, struct export_contents *contents,
                 struct error *error);

void export_contents_free(struct export_contents *contents);

#endif
