/* The model that is being served, and the changing of it. Version 0 stands for none. */
#ifndef SPMV_DAEMON_SERVICE_MODELS_H
#define SPMV_DAEMON_SERVICE_MODELS_H

#include "profiler/learn/model.h"
#include "store/database/tables/imports.h"
#include "store/database/tables/models.h"

#include <pthread.h>

struct served {
    int64_t version;
    int64_t created_at; /* seconds since 1970; 0 if unknown */
    struct model *model;
};

enum { IMPORTED_SLOTS = 8 };

struct imported_slot {
    struct holding holding; /* zero if it is free */
    struct served served;
};

struct models {
    struct database *database;
    int64_t machine_id;
    pthread_mutex_t changing; /* keeps the database and `served` in step */
    pthread_rwlock_t in_use;  /* written only for the moment of a swap */
    struct served served;
    pthread_mutex_t imported_turn;
    struct imported_slot imported[IMPORTED_SLOTS]; /* the last used first */
};

void models_open(struct models *models);
void models_close(struct models *models); /* after imported_forget */

/* Any machine's. Fails as models_serve does. */
struct model *models_read(struct database *database, int64_t machine_id, int64_t version,
                          struct error *error);

/* Serves what was served before. A model that is stale or damaged is logged and skipped. */
bool models_load(struct models *models, struct database *database, int64_t machine_id, struct error *error);

/* What is served stays valid until it is released. */
const struct served *models_hold(struct models *models);
void models_release(struct models *models);

int64_t models_current(struct models *models);

/* Fails with ERROR_INVALID if there is no such version, and with ERROR_NOT_APPLICABLE if it does not load. */
bool models_serve(struct models *models, int64_t version, struct error *error);

/* Keeps a new model. It is served if it improves on `incumbent`, and that is still the one being served. */
bool models_add(struct models *models, const json_t *stored, int64_t incumbent, int64_t *version,
                bool *served, struct error *error);

static inline json_t *version_to_json(int64_t version)
{
    return version ? json_integer(version) : json_null();
}

#endif
