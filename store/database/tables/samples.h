/* What models are fitted to. The samples' JSON form is not looked into here. */
#ifndef SPMV_STORE_DATABASE_TABLES_SAMPLES_H
#define SPMV_STORE_DATABASE_TABLES_SAMPLES_H

#include "store/database/database.h"

/* Each origin has its own bound, so that none can crowd out another. */
struct sample_origin {
    const char *name;
    int most_kept;
};

enum sample_origin_id { SAMPLE_GENERATED, SAMPLE_UPLOAD, SAMPLE_REPORT, SAMPLE_ORIGIN_COUNT };

extern const struct sample_origin sample_origins[SAMPLE_ORIGIN_COUNT];

/* SAMPLE_ORIGIN_COUNT if there is none. */
enum sample_origin_id sample_origin_named(const char *name);

/* A sample as it moves between machines. */
struct sample_record {
    enum sample_origin_id origin;
    int64_t measured_at;        /* seconds since 1970 */
    struct measurement_key key; /* of no machine and no user */
    const char *text;           /* its JSON, on one line */
};

/* Replaces the sample of this origin under the key, whoever's it was, and drops the oldest beyond the bound.
 */
bool database_save_sample(struct database *database, const struct measurement_key *key,
                          const struct sample_origin *origin, const json_t *sample, struct error *error);

/* Writes those of this feature version, one a line and the newest first. The caller checks the stream. */
bool database_write_samples(struct database *database, int64_t machine_id, int feature_version, FILE *stream,
                            struct error *error);

#endif
