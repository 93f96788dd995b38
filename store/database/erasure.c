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

struct erasure {
    sql_work *work;
    void *context;
    bool changed;
};

static bool watch_work(sqlite3 *connection, void *context, struct error *error)
{
    struct erasure *erasure = context;
    int before = sqlite3_total_changes(connection);
    bool succeeded = erasure->work(connection, erasure->context, error);
    erasure->changed = sqlite3_total_changes(connection) != before;
    return succeeded;
}

bool database_erase(struct database *database, sql_work *work, void *context, struct error *error)
{
    struct erasure erasure = {.work = work, .context = context};
    return database_write(database, watch_work, &erasure, error) &&
           (!erasure.changed || wipe(database, error));
}

struct record {
    const char *table;
    int64_t user_id, id;
    bool found;
};

static bool delete_record(sqlite3 *connection, void *context, struct error *error)
{
    struct record *record = context;
    struct statement delete =
        sql_compose(connection, "DELETE FROM %s WHERE id = :id AND user_id = :user", record->table);
    sql_bind_integer(&delete, ":id", record->id);
    sql_bind_integer(&delete, ":user", record->user_id);
    sql_run(&delete);
    record->found = sqlite3_changes(connection) > 0;
    return sql_finish(&delete, error);
}

bool database_erase_record(struct database *database, const char *table, int64_t user_id, int64_t id,
                           bool *found, struct error *error)
{
    struct record record = {.table = table, .user_id = user_id, .id = id};
    bool succeeded = database_erase(database, delete_record, &record, error);
    *found = record.found;
    return succeeded;
}
