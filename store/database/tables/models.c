#include "store/database/tables/models.h"

#include "store/database/tables/writes.h"

#include <string.h>

#define SERVED_VERSION "SELECT served_model FROM machines WHERE id = :machine"
#define SERVE "UPDATE machines SET served_model = :version WHERE id = :machine"

struct model_write {
    int64_t machine_id;
    const json_t *stored;
    int64_t version; /* 0 until it has been added */
    int64_t incumbent;
    bool serve, alone;
};

static bool insert_model(sqlite3 *connection, struct model_write *write, struct error *error)
{
    static const char next[] = "SELECT ifnull(max(version), 0) + 1 FROM models WHERE machine_id = :machine";
    static const char insert[] =
        "INSERT INTO models (machine_id, version, incumbent, created_at, summary, json) "
        "VALUES (:machine, :version, :incumbent, strftime('%s', 'now'), :summary, :json)";
    struct sql_value machine = SQL(":machine", write->machine_id);
    return sql_integer(sql_query(connection, next, SQL_VALUES(machine)), &write->version, error) &&
           sql_change(connection, insert,
                      SQL_VALUES(machine, SQL(":version", write->version),
                                 SQL(":incumbent", write->incumbent),
                                 SQL(":summary", json_object_get(write->stored, "summary")),
                                 SQL(":json", write->stored)),
                      error);
}

static bool keep_model(sqlite3 *connection, void *context, struct error *error)
{
    static const char script[] =
        SERVE " AND :serve;"
              "WITH served AS (SELECT version, incumbent FROM models JOIN machines ON id = machine_id "
              "WHERE id = :machine AND version = served_model) "
              "DELETE FROM models WHERE machine_id = :machine AND (:alone OR version <= :version - :kept) "
              "AND version NOT IN (SELECT version FROM served UNION SELECT incumbent FROM served)";
    struct model_write *write = context;
    return (write->version || insert_model(connection, write, error)) &&
           sql_change(connection, script,
                      SQL_VALUES(SQL(":machine", write->machine_id), SQL(":version", write->version),
                                 SQL(":serve", write->serve), SQL(":alone", write->alone),
                                 SQL(":kept", NEWEST_MODELS_KEPT)),
                      error);
}

bool sql_serve_model(sqlite3 *connection, int64_t machine_id, const json_t *stored, bool alone,
                     int64_t *version, struct error *error)
{
    static const char find[] = "SELECT version FROM models WHERE machine_id = :machine AND json = :json";
    const struct sql_value *values = SQL_VALUES(SQL(":machine", machine_id), SQL(":json", stored));
    struct model_write write = {machine_id, stored, .serve = true, .alone = alone};
    bool served =
        sql_integer(sql_query(connection, find, values), &write.version, error) &&
        (alone || sql_integer(sql_query(connection, SERVED_VERSION, values), &write.incumbent, error)) &&
        keep_model(connection, &write, error);
    *version = write.version;
    return served;
}

bool database_add_model(struct database *database, int64_t machine_id, const json_t *stored,
                        int64_t incumbent, bool serve, int64_t *version, struct error *error)
{
    struct model_write write = {machine_id, stored, .incumbent = incumbent, .serve = serve};
    bool added = database_write(database, keep_model, &write, error);
    *version = write.version;
    database_release_memory(database);
    return added;
}

bool database_list_models(struct database *database, int64_t machine_id,
                          struct model_record records[MODELS_MAX], int *count, struct error *error)
{
    struct statement select = database_query(database,
                                             "SELECT version, incumbent, created_at, summary FROM models "
                                             "WHERE machine_id = :machine ORDER BY version DESC",
                                             SQL_VALUES(SQL(":machine", machine_id)));
    for (*count = 0; *count < MODELS_MAX && sql_next(&select); ++*count)
        records[*count] = (struct model_record){
            .version = sqlite3_column_int64(select.handle, 0),
            .incumbent = sqlite3_column_int64(select.handle, 1),
            .created_at = sqlite3_column_int64(select.handle, 2),
            .summary = sql_column_json(select.handle, 3),
        };
    return sql_finish(&select, error);
}

bool database_load_model(struct database *database, int64_t machine_id, int64_t version, char **text,
                         struct error *error)
{
    struct statement select =
        database_query(database, "SELECT json FROM models WHERE machine_id = :machine AND version = :version",
                       SQL_VALUES(SQL(":machine", machine_id), SQL(":version", version)));
    const char *found = sql_next(&select) ? sql_column_string(&select, 0) : NULL;
    *text = found ? strdup(found) : NULL;
    if (found && !*text)
        select.status = SQLITE_NOMEM;
    bool succeeded = sql_finish(&select, error);
    database_release_memory(database);
    return succeeded;
}

bool database_save_served(struct database *database, int64_t machine_id, int64_t version, struct error *error)
{
    return database_change(database, SERVE, SQL_VALUES(SQL(":machine", machine_id), SQL(":version", version)),
                           NULL, error);
}

bool database_load_served(struct database *database, int64_t machine_id, int64_t *version,
                          struct error *error)
{
    return sql_integer(database_query(database, SERVED_VERSION, SQL_VALUES(SQL(":machine", machine_id))),
                       version, error);
}
