/* All that is shared of one machine, on its way out of the database or in. */
#ifndef SPMV_STORE_DATABASE_TABLES_IMPORTS_H
#define SPMV_STORE_DATABASE_TABLES_IMPORTS_H

#include "store/database/tables/samples.h"

struct twin;

/* Where a machine's samples and models are, and the version that it serves. Either may be 0. */
struct holding {
    int64_t machine_id, model_version;
};

/* Of what was imported with this stored twin. */
bool database_find_imported(struct database *database, const struct twin *twin, struct holding *holding,
                            struct error *error);

struct holding_visitor {
    void (*model)(void *context, const char *stored);
    void (*sample)(void *context, const struct sample_record *sample); /* of its key, only the span is set */
    void *context;
};

/* One state of it: the model, then the samples of this feature version from the oldest. */
bool database_visit_holding(struct database *database, struct holding holding,
                            const struct holding_visitor *visitor, struct error *error);

struct import {
    const char *name; /* to store the twin under; NULL if all is for the host */
    int64_t host_machine_id;
    const struct twin *twin; /* may be NULL for the host */
    const json_t *model;     /* NULL leaves the served one */
    int64_t samples;
    bool (*next_sample)(void *context, struct sample_record *sample, struct error *error);
    void *context;

    int64_t model_version, new_samples; /* the results */
};

/* In one transaction. Of two samples under one key the later measured stays, and a model that is there
 * already is only served. Fails with ERROR_NOT_APPLICABLE if too many twins have names. */
bool database_import(struct database *database, struct import *import, struct error *error);

#endif
