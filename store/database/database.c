#include "store/database/database.h"

#include "store/database/connections.h"
#include "store/database/schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct connections connections_of(const struct database *database)
{
    return (struct connections){database->connection, database->reader, database->browser};
}

/* A query may already have taken one of the former connections, so they stay open. */
static void adopt(struct database *database, const struct connections *connections)
{
    pthread_mutex_lock(&database->reader_turn);
    sqlite3_finalize(database->recall);
    database->recall = NULL;
    database->former = connections_of(database);
    health_guard(database, connections->writer);
    database->connection = connections->writer;
    database->reader = connections->reader;
    database->browser = connections->browser;
    pthread_mutex_unlock(&database->reader_turn);
}

static bool connect_to_file(struct database *database, bool may_write, struct error *error)
{
    const char *path = database->path;
    struct inspection inspection;
    struct connections connections;
    if (may_write)
        connections_roll_back(path);
    if (!connections_inspect(path, &inspection, error))
        return false;
    enum database_state state =
        may_write || inspection.state != DATABASE_OK ? inspection.state : DATABASE_READ_ONLY;
    if (state == DATABASE_OK && connections_open(path, &connections, &state, error)) {
        adopt(database, &connections);
        return true;
    }
    if (state == DATABASE_OK || !connections_open_unwritable(path, &inspection, &connections, error))
        return false;
    adopt(database, &connections);
    database->link = may_write ? LINK_WAITING : LINK_SHUT;
    database->incomplete = !inspection.current || state == DATABASE_DAMAGED;
    if (may_write || state == DATABASE_DAMAGED)
        health_set(database, state);
    else
        health_set_because(database, state,
                           "cannot be written, because its folder cannot be locked; make room "
                           "there or make it writable, and restart the daemon");
    health_seal(database, true);
    return true;
}

static struct database *create(const char *path, bool may_write, struct error *error)
{
    struct database *database = malloc(sizeof *database);
    if (!database) {
        error_set(error, ERROR_NO_MEMORY, "out of memory opening %s", path);
        return NULL;
    }
    *database = (struct database){.turn = PTHREAD_MUTEX_INITIALIZER,
                                  .reader_turn = PTHREAD_MUTEX_INITIALIZER,
                                  .browser_turn = PTHREAD_MUTEX_INITIALIZER,
                                  .queue_lock = PTHREAD_MUTEX_INITIALIZER,
                                  .queue_done = PTHREAD_COND_INITIALIZER,
                                  .queue_end = &database->queue};
    snprintf(database->path, sizeof database->path, "%s", path);
    health_open(database);
    if (connect_to_file(database, may_write, error))
        return database;
    database_close(database);
    return NULL;
}

struct database *database_open(const char *path, struct error *error)
{
    return create(path, true, error);
}

struct database *database_open_unwritable(const char *path, struct error *error)
{
    return create(path, false, error);
}

bool database_claim_machine(struct database *database, const char *key, int64_t *machine_id,
                            struct error *error)
{
    if (!database_find_machine(database, key, machine_id, error)) {
        if (database_condition(database).state == DATABASE_OK)
            return false;
        /* It is promised the next id, so nothing may be written until it has that. */
        sql_integer(database_query(database, "SELECT max(id) FROM machines", NULL), machine_id, NULL);
        ++*machine_id;
        health_seal(database, true);
    }
    free(database->machine_key);
    database->machine_key = strdup(key);
    database->machine_id = *machine_id;
    return database->machine_key || FAIL(error, ERROR_NO_MEMORY, "out of memory for the database");
}

/* Gives the claimed machine its row. `fits` is 0 if the file has turned out to number it otherwise. */
static bool settle_claim(const struct database *database, sqlite3 *writer, int64_t *fits)
{
    const struct sql_value *claim =
        SQL_VALUES(SQL(":id", database->machine_id), SQL(":key", database->machine_key));
    return sql_change(writer, "INSERT OR IGNORE INTO machines (id, key) VALUES (:id, :key)", claim, NULL) &&
           sql_integer(sql_query(writer, "SELECT 1 FROM machines WHERE id = :id AND key = :key", claim), fits,
                       NULL);
}

/* Only a write shows that writing works. */
static bool try_writing(struct database *database, sqlite3 *writer)
{
    char stamp[64];
    snprintf(stamp, sizeof stamp, "PRAGMA user_version = %d", schema_version());
    int64_t fits = 1;
    bool written = sql_execute(writer, "PRAGMA wal_checkpoint", NULL) && sql_execute(writer, stamp, NULL) &&
                   (!database->machine_key || settle_claim(database, writer, &fits));
    if (written && !fits) {
        database->link = LINK_SHUT;
        health_set_because(database, DATABASE_READ_ONLY, "can be used again; restart the daemon to do so");
    }
    return written && fits;
}

static bool reconnect(struct database *database)
{
    struct inspection inspection;
    struct connections connections;
    struct error error;
    connections_roll_back(database->path);
    if (!connections_inspect(database->path, &inspection, &error)) {
        database->link = LINK_SHUT;
        health_set_because(database, DATABASE_READ_ONLY,
                           "is not this release's; restart the daemon to see why");
        return false;
    }
    if (inspection.state != DATABASE_OK ||
        !connections_open(database->path, &connections, &inspection.state, &error)) {
        if (inspection.state != DATABASE_OK)
            health_set(database, inspection.state);
        return false;
    }
    if (!try_writing(database, connections.writer)) {
        connections_close(&connections, false);
        return false;
    }
    adopt(database, &connections);
    database->link = LINK_LIVE;
    database->incomplete = false;
    return true;
}

bool database_can_resume(struct database *database)
{
    enum database_state state = database_condition(database).state;
    return state != DATABASE_OK && state != DATABASE_DAMAGED && database->link != LINK_SHUT;
}

void database_resume(struct database *database)
{
    if (!database_can_resume(database) || health_test_folder(database->path) != DATABASE_OK)
        return;
    pthread_mutex_lock(&database->turn);
    bool live = database->link == LINK_LIVE, was_sealed = live && health_seal(database, false);
    bool resumed = live ? try_writing(database, database->connection) : reconnect(database);
    if (resumed || live)
        health_seal(database, !resumed && was_sealed);
    if (resumed)
        health_set(database, DATABASE_OK);
    pthread_mutex_unlock(&database->turn);
}

void database_close(struct database *database)
{
    if (!database)
        return;
    sqlite3_finalize(database->recall);
    struct connections connections = connections_of(database);
    connections_close(&connections, database_condition(database).state != DATABASE_DAMAGED);
    connections_close(&database->former, false);
    health_close(database);
    free(database->machine_key);
    free(database);
}
