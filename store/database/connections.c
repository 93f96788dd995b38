#include "store/database/connections.h"

#include "kernels/base/numbers.h"
#include "store/database/schema.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>

/* The write-ahead log needs shared memory, which these cannot keep coherent. */
static bool on_network_file_system(const char *path)
{
    static const uint32_t magics[] = {
        0x00006969, /* NFS */
        0x0bd00bd0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
        0x00c36400, /* Ceph */
        0xaad7aaea, /* PanFS */
        0x5346414f, /* OpenAFS */
        0xff534d42, /* CIFS */
        0xfe534d42, /* SMB2 */
        0x01021997, /* 9P */
        0x65735546, /* FUSE, behind which anything may be */
    };
    struct statfs status;
    if (statfs(path, &status) != 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if ((uint32_t)status.f_type == magics[i])
            return true;
    return false;
}

static bool open_connection(const char *name, int flags, sqlite3 **connection, struct error *error)
{
    int status = sqlite3_open_v2(name, connection, flags, NULL);
    if (status != SQLITE_OK)
        return FAIL(error, ERROR_SYSTEM, "%s: %s", name, sqlite3_errstr(status));
    sqlite3_busy_timeout(*connection, BUSY_TIMEOUT_MILLISECONDS);
    return true;
}

/* Takes no lock and makes no file, so it works on a full or read-only disk. Nobody may be writing. An
 * immutable file's log would be ignored, so where there is one, its index is built in memory. */
static bool open_frozen(const char *path, sqlite3 **connection, struct error *error)
{
    char uri[3 * PATH_MAX + 32] = "file:";
    size_t used = strlen(uri);
    for (const char *c = path; *c; c++)
        used += snprintf(uri + used, sizeof uri - used, "%%%02X", (unsigned char)*c);
    snprintf(uri + used, sizeof uri - used, sql_file_bytes(path, "-wal") ? "?vfs=unix-none" : "?immutable=1");
    return open_connection(uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, connection, error) &&
           sqlite3_db_config(*connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL) == SQLITE_OK &&
           sql_execute(*connection, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY", error);
}

/* For a file that SQLite cannot make sense of. */
static bool bears_our_mark(const char *path)
{
    enum { APPLICATION_ID_OFFSET = 68 };
    unsigned char header[APPLICATION_ID_OFFSET + 4] = {0};
    FILE *file = fopen(path, "rbe");
    bool whole = file && fread(header, sizeof header, 1, file) == 1;
    if (file)
        fclose(file);
    uint32_t id = 0;
    for (size_t i = APPLICATION_ID_OFFSET; i < sizeof header; i++)
        id = id << 8 | header[i];
    return whole && id == SCHEMA_APPLICATION_ID;
}

bool connections_inspect(const char *path, struct inspection *inspection, struct error *error)
{
    *inspection = (struct inspection){0};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INVALID, "%s is not a regular file" SCHEMA_MOVE_ASIDE, path);
    if (!exists || status.st_size == 0)
        return true;

    sqlite3 *connection = NULL;
    struct error cause = {0};
    int version = 0;
    if (open_frozen(path, &connection, &cause) &&
        schema_read_version(connection, schema_version(), &version, &cause)) {
        inspection->current = version == schema_version();
        inspection->state = sql_check(connection, NULL) == SQL_DAMAGED ? DATABASE_DAMAGED : DATABASE_OK;
    } else if (cause.code != ERROR_INVALID) {
        /* The header of a format that does not exist yet is a mere SQLITE_ERROR. */
        enum database_state state = health_diagnose(connection, path);
        inspection->state = state == DATABASE_OK ? DATABASE_DAMAGED : state;
        if (inspection->state == DATABASE_DAMAGED && !bears_our_mark(path))
            error_set(&cause, ERROR_INVALID,
                      "%s is not spmvd's database, or has lost its header" SCHEMA_MOVE_ASIDE, path);
    }
    sqlite3_close(connection);
    return cause.code != ERROR_INVALID || FAIL(error, ERROR_INVALID, "%s", cause.message);
}

void connections_roll_back(const char *path)
{
    enum { EMPTY_BYTES = 4096 }; /* before the first migration, which brings the mark */
    sqlite3 *connection = NULL;
    if (sql_file_bytes(path, "-journal") > 0 &&
        (bears_our_mark(path) || sql_file_bytes(path, "") <= EMPTY_BYTES) &&
        open_connection(path, SQLITE_OPEN_READWRITE, &connection, NULL))
        sql_execute(connection, "PRAGMA user_version", NULL);
    sqlite3_close(connection);
}

static bool prepare_writer(sqlite3 *writer, bool logged, struct error *error)
{
    return sql_execute(writer,
                       "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; "
                       "PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 4194304",
                       error) &&
           schema_migrate(writer, schema_steps, schema_version(), error) &&
           sql_execute(writer, logged ? "PRAGMA journal_mode = WAL" : "PRAGMA journal_mode = DELETE",
                       error) &&
           sql_execute(writer, "PRAGMA user_version", error); /* opens the log */
}

bool connections_open(const char *path, struct connections *connections, enum database_state *state,
                      struct error *error)
{
    *connections = (struct connections){0};
    bool opened =
        open_connection(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, &connections->writer, error);
    /* SQLite settles for reading without a word. */
    bool read_only = opened && sqlite3_db_readonly(connections->writer, "main");
    bool logged = !on_network_file_system(path);
    if (opened && !read_only && prepare_writer(connections->writer, logged, error) &&
        open_connection(path, SQLITE_OPEN_READONLY, &connections->reader, error) &&
        (!logged || open_connection(path, SQLITE_OPEN_READONLY, &connections->browser, error)))
        return true;
    *state = read_only ? DATABASE_READ_ONLY : health_diagnose(connections->writer, path);
    /* A migration's rollback has cleared its failure. */
    if (*state == DATABASE_OK && error->code == ERROR_SYSTEM)
        *state = health_test_folder(path);
    connections_close(connections, false);
    return false;
}

/* A temporary table hides the file's table of the same name. */
static bool hide_damaged_tables(sqlite3 *connection, struct error *error)
{
    sqlite3_str *statements = sqlite3_str_new(connection);
    struct statement tables = sql_prepare(
        connection, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'");
    while (sql_next(&tables)) {
        const char *name = (const char *)sqlite3_column_text(tables.handle, 0);
        if (name && sql_check(connection, name) == SQL_DAMAGED)
            sqlite3_str_appendf(statements, "CREATE TEMP TABLE \"%w\" AS SELECT * FROM main.\"%w\" WHERE 0;",
                                name, name);
    }
    char *text = sqlite3_str_finish(statements);
    bool hidden = sql_finish(&tables, error) && sql_execute(connection, text, error);
    sqlite3_free(text);
    return hidden;
}

static bool open_unwritable(const char *path, const struct inspection *inspection, sqlite3 **connection,
                            struct error *error)
{
    if (!inspection->current || !open_frozen(path, connection, error) ||
        (inspection->state == DATABASE_DAMAGED && !hide_damaged_tables(*connection, error))) {
        sqlite3_close(*connection);
        if (!open_connection(":memory:", SQLITE_OPEN_READWRITE, connection, error) ||
            !schema_migrate(*connection, schema_steps, schema_version(), error))
            return false;
    }
    return sql_execute(*connection, "PRAGMA query_only = ON", error);
}

bool connections_open_unwritable(const char *path, const struct inspection *inspection,
                                 struct connections *connections, struct error *error)
{
    *connections = (struct connections){0};
    if (open_unwritable(path, inspection, &connections->writer, error) &&
        open_unwritable(path, inspection, &connections->reader, error))
        return true;
    connections_close(connections, false);
    return false;
}

void connections_close(struct connections *connections, bool fold_log)
{
    /* The writer goes last, since it alone can fold the log into the file. */
    sqlite3_close(connections->browser);
    sqlite3_close(connections->reader);
    if (connections->writer && !fold_log)
        sqlite3_db_config(connections->writer, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    sqlite3_close(connections->writer);
    *connections = (struct connections){0};
}
