#include "store/database/tables/imports.h"

#include "profiler/core/features/features.h"
#include "store/database/tables/key.h"
#include "store/database/tables/writes.h"

#define SQL_TWIN(twin) SQL_VALUES(SQL(":name", (twin)->name), SQL(":key", (twin)->key))

static bool select_imported(sqlite3 *connection, const struct twin *twin, struct holding *holding,
                            struct error *error)
{
    struct statement select =
        sql_query(connection, "SELECT id, served_model FROM machines WHERE key = " IMPORTED_PREFIX " || :key",
                  SQL_TWIN(twin));
    *holding = (struct holding){0};
    if (sql_next(&select))
        *holding =
            (struct holding){sqlite3_column_int64(select.handle, 0), sqlite3_column_int64(select.handle, 1)};
    return sql_finish(&select, error);
}

bool database_find_imported(struct database *database, const struct twin *twin, struct holding *holding,
                            struct error *error)
{
    sqlite3 *connection = database_begin_read(database, error);
    return connection &&
           database_end_read(database, connection, select_imported(connection, twin, holding, error));
}

static bool visit_holding(sqlite3 *connection, struct holding holding, const struct holding_visitor *visitor,
                          struct error *error)
{
    const struct sql_value *values =
        SQL_VALUES(SQL(":machine", holding.machine_id), SQL(":version", holding.model_version),
                   SQL(":feature_version", FEATURE_VERSION));
    struct statement select = sql_query(
        connection, "SELECT json FROM models WHERE machine_id = :machine AND version = :version", values);
    const char *stored = sql_next(&select) ? sql_column_string(&select, 0) : NULL;
    if (stored)
        visitor->model(visitor->context, stored);
    if (!sql_finish(&select, error))
        return false;
    /* The plus keeps SQLite from using the index, after which it would have to sort every sample. */
    select = sql_query(connection,
                       "SELECT origin, measured_at, cache_domains, numa_domains, json FROM samples "
                       "WHERE +machine_id = :machine AND feature_version = :feature_version ORDER BY id",
                       values);
    while (sql_next(&select)) {
        const char *origin = sql_column_string(&select, 0);
        struct sample_record sample = {
            .origin = sample_origin_named(origin ? origin : ""),
            .measured_at = sqlite3_column_int64(select.handle, 1),
            .key.span = {sqlite3_column_int(select.handle, 2), sqlite3_column_int(select.handle, 3)},
            .text = sql_column_string(&select, 4)};
        if (sample.text && sample.origin < SAMPLE_ORIGIN_COUNT)
            visitor->sample(visitor->context, &sample);
    }
    return sql_finish(&select, error);
}

bool database_visit_holding(struct database *database, struct holding holding,
                            const struct holding_visitor *visitor, struct error *error)
{
    sqlite3 *connection = sql_check_complete(database, error) ? database_begin_read(database, error) : NULL;
    return connection &&
           database_end_read(database, connection, visit_holding(connection, holding, visitor, error));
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
        sql_run(&insert, SQL_VALUES(SQL_KEY(&sample.key), SQL(":origin", sample_origins[sample.origin].name),
                                    SQL(":json", sample.text), SQL(":measured_at", sample.measured_at)));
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
    for (const struct sample_origin *origin = sample_origins; origin < sample_origins + SAMPLE_ORIGIN_COUNT;
         origin++)
        sql_run(&delete, SQL_VALUES(SQL(":machine", machine_id), SQL(":origin", origin->name),
                                    SQL(":kept", origin->most_kept)));
    return sql_finish(&delete, error);
}

static bool import_samples(sqlite3 *connection, int64_t machine_id, struct import *import,
                           struct error *error)
{
    int64_t last_id = 0;
    return sql_integer(sql_prepare(connection, "SELECT max(id) FROM samples"), &last_id, error) &&
           merge_samples(connection, machine_id, import, error) &&
           drop_surplus(connection, machine_id, error) &&
           sql_integer(sql_query(connection, "SELECT count(*) FROM samples WHERE id > :id",
                                 SQL_VALUES(SQL(":id", last_id))),
                       &import->new_samples, error);
}

static bool claim_holding(sqlite3 *connection, const struct twin *twin, struct holding *holding,
                          struct error *error)
{
    return sql_change(connection, "INSERT OR IGNORE INTO machines (key) VALUES (" IMPORTED_PREFIX " || :key)",
                      SQL_TWIN(twin), error) &&
           select_imported(connection, twin, holding, error);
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
    database_release_memory(database);
    return imported;
}
