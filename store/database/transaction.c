/* Group commit: whoever finds no commit under way runs every write that waits, each within a savepoint, and
 * syncs once for all. */
#include "store/database/sql.h"

struct queued_write {
    sql_work *work;
    void *context;
    struct error error;
    bool succeeded, done;
    struct queued_write *next;
};

/* False if the transaction is lost, as it may be when the disk fails. */
static bool apply(sqlite3 *connection, struct queued_write *write, struct error *error)
{
    if (!sql_execute(connection, "SAVEPOINT one", error))
        return false;
    write->succeeded = write->work(connection, write->context, &write->error);
    if (sqlite3_get_autocommit(connection)) {
        *error = write->error;
        return false;
    }
    return sql_execute(connection, write->succeeded ? "RELEASE one" : "ROLLBACK TO one; RELEASE one", error);
}

static void commit_group(struct database *database, struct queued_write *group)
{
    struct error error;
    pthread_mutex_lock(&database->turn);
    sqlite3 *connection = database->connection;
    bool whole = sql_begin(connection, &error);
    for (struct queued_write *write = group; whole && write; write = write->next)
        whole = apply(connection, write, &error);
    bool committed = sql_end(connection, whole, &error);
    pthread_mutex_unlock(&database->turn);
    for (struct queued_write *write = group; !committed && write; write = write->next) {
        write->succeeded = false;
        write->error = error;
    }
}

/* Called, and returns, with the queue's lock. */
static void lead(struct database *database)
{
    struct queued_write *group = database->queue;
    database->queue = NULL;
    database->queue_end = &database->queue;
    database->committing = true;
    pthread_mutex_unlock(&database->queue_lock);
    commit_group(database, group);
    pthread_mutex_lock(&database->queue_lock);
    for (; group; group = group->next)
        group->done = true;
    database->committing = false;
    pthread_cond_broadcast(&database->queue_done);
}

bool database_write(struct database *database, sql_work *work, void *context, struct error *error)
{
    struct queued_write write = {.work = work, .context = context};
    pthread_mutex_lock(&database->queue_lock);
    *database->queue_end = &write;
    database->queue_end = &write.next;
    while (database->committing && !write.done)
        pthread_cond_wait(&database->queue_done, &database->queue_lock);
    if (!write.done)
        lead(database);
    pthread_mutex_unlock(&database->queue_lock);
    if (!write.succeeded && error)
        *error = write.error;
    return write.succeeded;
}

struct change {
    const char *script;
    const struct sql_value *values;
    struct sql_effect effect;
};

static bool run_script(sqlite3 *connection, void *context, struct error *error)
{
    struct change *change = context;
    unsigned before = sqlite3_total_changes(connection);
    bool changed = sql_change(connection, change->script, change->values, error);
    change->effect = (struct sql_effect){sqlite3_total_changes(connection) - before,
                                         sqlite3_last_insert_rowid(connection)};
    return changed;
}

bool database_change(struct database *database, const char *script, const struct sql_value *values,
                     struct sql_effect *effect, struct error *error)
{
    struct change change = {.script = script, .values = values};
    bool changed = database_write(database, run_script, &change, error);
    if (effect)
        *effect = changed ? change.effect : (struct sql_effect){0};
    return changed;
}

sqlite3 *database_begin_read(struct database *database, struct error *error)
{
    pthread_mutex_lock(&database->browser_turn);
    sqlite3 *connection = database->browser;
    if (!connection) {
        pthread_mutex_lock(&database->turn);
        connection = database->connection;
    }
    if (sql_execute(connection, "BEGIN", error))
        return connection;
    database_end_read(database, connection, false);
    return NULL;
}

bool database_end_read(struct database *database, sqlite3 *connection, bool succeeded)
{
    sql_end(connection, false, NULL);
    sqlite3_db_release_memory(connection);
    if (connection == database->connection)
        pthread_mutex_unlock(&database->turn);
    pthread_mutex_unlock(&database->browser_turn);
    return succeeded;
}

void database_release_memory(struct database *database)
{
    pthread_mutex_lock(&database->turn);
    sqlite3_db_release_memory(database->connection);
    pthread_mutex_unlock(&database->turn);
}
