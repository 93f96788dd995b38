#include "store/database/database.h"

#include "store/database/tables/writes.h"

bool sql_find_machine(sqlite3 *connection, const char *key, int64_t *machine_id, struct error *error)
{
    const struct sql_value *values = SQL_VALUES(SQL(":key", key));
    if (!sql_integer(sql_query(connection, "SELECT id FROM machines WHERE key = :key", values), machine_id,
                     error))
        return false;
    if (*machine_id)
        return true;
    bool added = sql_change(connection, "INSERT INTO machines (key) VALUES (:key)", values, error);
    *machine_id = sqlite3_last_insert_rowid(connection);
    return added;
}

bool database_find_machine(struct database *database, const char *key, int64_t *machine_id,
                           struct error *error)
{
    pthread_mutex_lock(&database->turn);
    bool succeeded = sql_find_machine(database->connection, key, machine_id, error);
    pthread_mutex_unlock(&database->turn);
    return succeeded;
}
