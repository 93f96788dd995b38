#include "store/database/database.h"

#include "store/database/tables/writes.h"

bool sql_find_machine(sqlite3 *connection, const char *key, int64_t *machine_id, struct error *error)
{
    struct statement select = sql_prepare(connection, "SELECT id FROM machines WHERE key = :key");
    sql_bind_text(&select, ":key", key);
    bool known = sql_next(&select);
    if (known)
        *machine_id = sqlite3_column_int64(select.handle, 0);
    bool succeeded = sql_finish(&select, error);
    if (!succeeded || known)
        return succeeded;
    struct statement insert = sql_prepare(connection, "INSERT INTO machines (key) VALUES (:key)");
    sql_bind_text(&insert, ":key", key);
    sql_run(&insert);
    *machine_id = sqlite3_last_insert_rowid(connection);
    return sql_finish(&insert, error);
}

bool database_find_machine(struct database *database, const char *key, int64_t *machine_id,
                           struct error *error)
{
    pthread_mutex_lock(&database->turn);
    bool succeeded = sql_find_machine(database->connection, key, machine_id, error);
    pthread_mutex_unlock(&database->turn);
    return succeeded;
}
