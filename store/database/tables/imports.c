#include "store/database/tables/imports.h"

#include "profiler/core/features/features.h"
#include "store/database/tables/key.h"
#include "store/database/tables/writes.h"

struct search {
    const struct twin *twin;
    struct holding *holding;
};

static bool select_imported(sqlite3 *connection, void *context, struct error *error)
{
    const struct search *search = context;
    struct statement select = sql_prepare(
        connection, "SELECT id, served_model FROM machines WHERE key = " IMPORTED_PREFIX " || :key");
    sql_bind_text(&select, ":name", search->twin->name);
    sql_bind_text(&select, ":key", search->twin->key);
    *search->holding = (struct holding){0};
    if (sql_next(&select))
        *search->holding =
            (struct holding){sqlite3_column_int64(select.handle, 0), sqlite3_column_int64(select.handle, 1)};
    return sql_finish(&select, error);
}

bool database_find_imported(struct database *database, const struct twin *twin, struct holding *holding,
                            struct error *error)
{
    return database_read(database, select_imported, &(struct search){twin, holding}, error);
}

struct visit {
    struct holding holding;
    const struct holding_visitor *visitor;
};

/* NULL, and the statement fails, for lack of memory. */
static const char *column_text(struct statement *select, int column)
{
    const char *text = (const char *)sqlite3_column_text(select->handle, column);
    if (!text)
        select->status = SQLITE_NOMEM;
    return text;
}

static bool visit_model(sqlite3 *connection, const struct visit *visit, struct error *error)
{
    struct statement select =
        sql_prepare(connection, "SELECT json FROM models WHERE machine_id = :machine AND version = :version");
    sql_bind_integer(&select, ":machine", visit->holding.machine_id);
    sql_bind_integer(&select, ":version", visit->holding.model_version);
    const char *stored = sql_next(&select) ? column_text(&select, 0) : NULL;
    if (stored)
        visit->visitor->model(visit->visitor->context, stored);
    return sql_finish(&select, error);
}

static bool visit_holding(sqlite3 *connection, void *context, struct error *error)
{
    const struct visit *visit = context;
    if (!visit_model(connection, visit, error))
        return false;
    /* The plus keeps SQLite from using the index, after which it would have to sort every sample. */
    struct statement select = sql_prepare(
        connection, "SELECT origin, measured_at, cache_domains, numa_domains, json FROM samples "
                    "WHERE +machine_id = :machine AND feature_version = :feature_version ORDER BY id");
    sql_bind_integer(&select, ":machine", visit->holding.machine_id);
    sql_bind_integer(&select, ":feature_version", FEATURE_VERSION);
    while (sql_next(&select)) {
        const char *origin = column_text(&select, 0);
        struct sample_record sample = {
            .origin = sample_origin_named(origin ? origin : ""),
            .measured_at = sqlite3_column_int64(select.handle, 1),
            .key.span = {sqlite3_column_int(select.handle, 2), sqlite3_column_int(select.handle, 3)},
            .text = column_text(&select, 4)};
        if (sample.text && sample.origin < SAMPLE_ORIGIN_COUNT)
            visit->visitor->sample(visit->visitor->context, &sample);
    }
    return sql_finish(&select, error);
}

bool database_visit_holding(struct database *database, struct holding holding,
                            const struct holding_visitor *visitor, struct error *error)
{
    return sql_check_complete(database, error) &&
           database_read(database, visit_holding, &(struct visit){holding, visitor}, error);
}

static bool merge_samples(sqlite3 *connection, int64_t machine_id, const struct import *import,
                          struct error *error)
{
    struct statement insert = sql_prepare(
        connection, "REPLACE INTO samples (" KEY_COLUMNS ", origin, json, measured_at) SELECT " KEY_VALUES
                    ", :origin, :json, :measured_at "
                    "WHERE NOT EXISTS (SELECT 1 FROM samples WHERE (" KEY_COLUMNS ", origin) = (" KEY_VALUES
                    ", :origin) AND measured_at >= :measured_at)");
    bool read = true;
    for (int64_t i = 0; read && i < import->samples; i++) {
        struct sample_record sample;
        if (!(read = import->next_sample(import->context, &sample, error)))
            break;
        sample.key.machine_id = machine_id;
        sql_bind_key(&insert, &sample.key);
        sql_bind_text(&insert, ":origin", sample_origins[sample.origin].name);
        sql_bind_text(&insert, ":json", sample.text);
        sql_bind_integer(&insert, ":measured_at", sample.measured_at);
        sql_run(&insert);
    }
    return sql_finish(&insert, read ? error : NULL) && read;
}

/* By when they were measured, so that an old file cannot push out newer samples. */
static bool drop_surplus(sqlite3 *connection, int64_t machine_id, struct error *error)
{
    struct statement delete =
        sql_prepare(connection, "DELETE FROM samples WHERE id IN (SELECT id FROM samples WHERE machine_id = "
                                ":machine AND origin = :origin "
                                "ORDER BY measured_at DESC, id LIMIT -1 OFFSET :kept)");
    for (int origin = 0; origin < SAMPLE_ORIGIN_COUNT; origin++) {
        sql_bind_integer(&delete, ":machine", machine_id);
        sql_bind_text(&delete, ":origin", sample_origins[origin].name);
        sql_bind_integer(&delete, ":kept", sample_origins[origin].most_kept);
        sql_run(&delete);
    }
    return sql_finish(&delete, error);
}

static bool import_samples(sqlite3 *connection, int64_t machine_id, struct import *import,
                           struct error *error)
{
    int64_t last_id = 0;
    if (!sql_integer(connection, "SELECT max(id) FROM samples", &last_id, error) ||
        !merge_samples(connection, machine_id, import, error) || !drop_surplus(connection, machine_id, error))
        return false;
    struct statement count = sql_prepare(connection, "SELECT count(*) FROM samples WHERE id > :id");
    sql_bind_integer(&count, ":id", last_id);
    import->new_samples = sql_next(&count) ? sqlite3_column_int64(count.handle, 0) : 0;
    return sql_finish(&count, error);
}

static bool claim_holding(sqlite3 *connection, const struct twin *twin, struct holding *holding,
                          struct error *error)
{
    struct statement insert =
        sql_prepare(connection, "INSERT OR IGNORE INTO machines (key) VALUES (" IMPORTED_PREFIX " || :key)");
    sql_bind_text(&insert, ":name", twin->name);
    sql_bind_text(&insert, ":key", twin->key);
    sql_run(&insert);
    return sql_finish(&insert, error) && select_imported(connection, &(struct search){twin, holding}, error);
}

static bool write_import(sqlite3 *connection, void *context, struct error *error)
{
    struct import *import = context;
    struct twin_row row = {import->host_machine_id, import->name};
    struct holding holding = {.machine_id = import->host_machine_id};
    if (import->name && !(sql_find_machine(connection, import->twin->key, &row.machine_id, error) &&
                          claim_holding(connection, import->twin, &holding, error)))
        return false;
    return (!import->twin || sql_save_twin(connection, row, import->twin, error)) &&
           (!import->model || sql_serve_model(connection, holding.machine_id, import->model, import->name,
                                              &import->model_version, error)) &&
           import_samples(connection, holding.machine_id, import, error);
}

bool database_import(struct database *database, struct import *import, struct error *error)
{
    bool imported = database_write(database, write_import, import, error);
    pthread_mutex_lock(&database->turn);
    sqlite3_db_release_memory(database->connection);
    pthread_mutex_unlock(&database->turn);
    return imported;
}
