/* Each machine's models. Versions count from 1, and 0 stands for no model. */
#ifndef SPMV_STORE_DATABASE_TABLES_MODELS_H
#define SPMV_STORE_DATABASE_TABLES_MODELS_H

#include "store/database/database.h"

/* The newest are kept, and besides them the served one and its incumbent. */
enum { NEWEST_MODELS_KEPT = 20, MODELS_MAX = NEWEST_MODELS_KEPT + 2 };

struct model_record {
    int64_t version;
    int64_t incumbent;  /* the version that was served when this one was fitted */
    int64_t created_at; /* seconds since 1970 */
    json_t *summary;    /* owned; NULL if it is damaged */
};

/* Gives it the next version, and with `serve` marks it as served in the same transaction. */
bool database_add_model(struct database *database, int64_t machine_id, const json_t *stored,
                        int64_t incumbent, bool serve, int64_t *version, struct error *error);

/* The newest first. The caller releases `count` summaries, even after a failure. */
bool database_list_models(struct database *database, int64_t machine_id,
                          struct model_record records[MODELS_MAX], int *count, struct error *error);

/* The stored form as text, which the caller frees. It is NULL if there is no such version. */
bool database_load_model(struct database *database, int64_t machine_id, int64_t version, char **text,
                         struct error *error);

bool database_save_served(struct database *database, int64_t machine_id, int64_t version,
                          struct error *error);
bool database_load_served(struct database *database, int64_t machine_id, int64_t *version,
                          struct error *error);

#endif
