#include "store/database/tables/models.h"

#include "store/database/tables/writes.h"

#include <string.h>

static struct statement prepare_for(sqlite3 *connection, int64_t machine_id, const char *text)
{
    struct statement statement = sql_prepare(connection, text);
    sql_bind_integer(&statement, ":machine", machine_id);
    return statement;
}

static bool select_integer(sqlite3 *connection, int64_t machine_id, const char *text, int64_t *value,
                           struct error *error)
{
    struct statement select = prepare_for(connection, machine_id, text);
    *value = sql_next(&select) ? sqlite3_column_int64(select.handle, 0) : 0;
    return sql_finish(&select, error);
}

static bool insert_model(sqlite3 *connection, int64_t machine_id, const json_t *stored, int64_t incumbent,
                         int64_t version, struct error *error)
{
    struct statement insert =
        prepare_for(connection, machine_id,
                    "INSERT INTO models (machine_id, version, incumbent, created_at, summary, json) "
                    "VALUES (:machine, :version, :incumbent, strftime('%s', 'now'), :summary, :json)");
    sql_bind_integer(&insert, ":version", version);
    sql_bind_integer(&insert, ":incumbent", incumbent);
    sql_bind_json(&insert, ":summary", json_object_get(stored, "summary"));
    sql_bind_json(&insert, ":json", stored);
    sql_run(&insert);
    return sql_finish(&insert, error);
}

static bool mark_served(sqlite3 *connection, int64_t machine_id, int64_t version, struct error *error)
{
    struct statement update = prepare_for(connection, machine_id,
                                          "UPDATE machines SET served_model = :version WHERE id = :machine");
    sql_bind_integer(&update, ":version", version);
    sql_run(&update);
    return sql_finish(&update, error);
}

static bool drop_up_to(sqlite3 *connection, int64_t machine_id, int64_t version, struct error *error)
{
    struct statement delete =
        prepare_for(connection, machine_id,
                    "WITH served AS (SELECT version, incumbent FROM models JOIN machines ON id = machine_id "
                    "WHERE id = :machine AND version = served_model) "
                    "DELETE FROM models WHERE machine_id = :machine AND version <= :version "
                    "AND version NOT IN (SELECT version FROM served UNION SELECT incumbent FROM served)");
    sql_bind_integer(&delete, ":version", version);
    sql_run(&delete);
    return sql_finish(&delete, error);
}

static const char next_version[] =
    "SELECT ifnull(max(version), 0) + 1 FROM models WHERE machine_id = :machine";
static const char served_version[] = "SELECT served_model FROM machines WHERE id = :machine";

bool sql_serve_model(sqlite3 *connection, int64_t machine_id, const json_t *stored, bool alone,
                     int64_t *version, struct error *error)
{
    struct statement select = prepare_for(
        connection, machine_id, "SELECT version FROM models WHERE machine_id = :machine AND json = :json");
    sql_bind_json(&select, ":json", stored);
    *version = sql_next(&select) ? sqlite3_column_int64(select.handle, 0) : 0;
    int64_t incumbent = 0;
    return sql_finish(&select, error) &&
           (*version ||
            ((alone || select_integer(connection, machine_id, served_version, &incumbent, error)) &&
             select_integer(connection, machine_id, next_version, version, error) &&
             insert_model(connection, machine_id, stored, incumbent, *version, error))) &&
           mark_served(connection, machine_id, *version, error) &&
           drop_up_to(connection, machine_id, alone ? INT64_MAX : *version - NEWEST_MODELS_KEPT, error);
}

bool database_add_model(struct database *database, int64_t machine_id, const json_t *stored,
                        int64_t incumbent, bool serve, int64_t *version, struct error *error)
{
    sqlite3 *connection = database->connection;
    pthread_mutex_lock(&database->turn);
    bool written = sql_begin(connection, error) &&
                   select_integer(connection, machine_id, next_version, version, error) &&
                   insert_model(connection, machine_id, stored, incumbent, *version, error) &&
                   (!serve || mark_served(connection, machine_id, *version, error)) &&
                   drop_up_to(connection, machine_id, *version - NEWEST_MODELS_KEPT, error);
    bool committed = sql_end(connection, written, error);
    sqlite3_db_release_memory(connection);
    pthread_mutex_unlock(&database->turn);
    return committed;
}

bool database_list_models(struct database *database, int64_t machine_id,
                          struct model_record records[MODELS_MAX], int *count, struct error *error)
{
    pthread_mutex_lock(&database->turn);
    struct statement select = prepare_for(database->connection, machine_id,
                                          "SELECT version, incumbent, created_at, summary FROM models "
                                          "WHERE machine_id = :machine ORDER BY version DESC");
    for (*count = 0; *count < MODELS_MAX && sql_next(&select); ++*count)
        records[*count] = (struct model_record){
            .version = sqlite3_column_int64(select.handle, 0),
            .incumbent = sqlite3_column_int64(select.handle, 1),
            .created_at = sqlite3_column_int64(select.handle, 2),
            .summary = sql_column_json(select.handle, 3),
        };
    bool succeeded = sql_finish(&select, error);
    pthread_mutex_unlock(&database->turn);
    return succeeded;
}

bool database_load_model(struct database *database, int64_t machine_id, int64_t version, char **text,
                         struct error *error)
{
    *text = NULL;
    pthread_mutex_lock(&database->turn);
    struct statement select =
        prepare_for(database->connection, machine_id,
                    "SELECT json FROM models WHERE machine_id = :machine AND version = :version");
    sql_bind_integer(&select, ":version", version);
    if (sql_next(&select)) {
        const char *found = (const char *)sqlite3_column_text(select.handle, 0);
        if (!found || !(*text = strdup(found)))
            select.status = SQLITE_NOMEM;
    }
    bool succeeded = sql_finish(&select, error);
    sqlite3_db_release_memory(database->connection);
    pthread_mutex_unlock(&database->turn);
    return succeeded;
}

bool database_save_served(struct database *database, int64_t machine_id, int64_t version, struct error *error)
{
    pthread_mutex_lock(&database->turn);
    bool succeeded = mark_served(database->connection, machine_id, version, error);
    pthread_mutex_unlock(&database->turn);
    return succeeded;
}

bool database_load_served(struct database *database, int64_t machine_id, int64_t *version,
                          struct error *error)
{
    pthread_mutex_lock(&database->turn);
    bool succeeded = select_integer(database->connection, machine_id, served_version, version, error);
    pthread_mutex_unlock(&database->turn);
    return succeeded;
}
