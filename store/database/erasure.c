/* A deleted row is overwritten with zeros. Its earlier states are still in the write-ahead log, and SQLite
 * leaves a copy behind in some of the pages from which it has once moved the row. */
#include "store/database/sql.h"

/* The file is rebuilt in memory, and all writes wait for that. */
enum { REBUILT_BYTES_MAX = 128 << 20 };

static bool wipe(struct database *database, struct error *error)
{
    pthread_mutex_lock(&database->browser_turn);
    pthread_mutex_lock(&database->turn);
    sqlite3 *connection = database->connection;
    /* Rebuilding needs room, for want of which a deletion must not fail. */
    if (sql_file_bytes(database->path, "") > REBUILT_BYTES_MAX ||
        sqlite3_exec(connection, "VACUUM", NULL, NULL, NULL) != SQLITE_OK)
        sqlite3_exec(connection, "PRAGMA incremental_vacuum", NULL, NULL, NULL);
    int status = sqlite3_wal_checkpoint_v2(connection, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    pthread_mutex_unlock(&database->turn);
    pthread_mutex_unlock(&database->browser_turn);
    return status == SQLITE_OK ||
           FAIL(error, ERROR_SYSTEM, "that is deleted, but a copy stays in the database's log for now: %s",
                sqlite3_errstr(status));
}

bool database_erase(struct database *database, const char *script, const struct sql_value *values,
                    int64_t *rows, struct error *error)
{
    struct sql_effect effect;
    bool deleted = database_change(database, script, values, &effect, error);
    *rows = effect.rows;
    return deleted && (effect.rows == 0 || wipe(database, error));
}
