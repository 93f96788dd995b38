#include "store/database/schema.h"

#include <stdio.h>

int schema_version(void)
{
    int count = 0;
    while (schema_steps[count].name)
        count++;
    return SCHEMA_FIRST_VERSION + count - 1;
}

bool schema_read_version(sqlite3 *connection, int newest, int *version, struct error *error)
{
    struct statement header =
        sql_prepare(connection, "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
                                "FROM pragma_application_id, pragma_user_version");
    int application = 0, objects = 0;
    if (sql_next(&header)) {
        application = sqlite3_column_int(header.handle, 0);
        *version = sqlite3_column_int(header.handle, 1);
        objects = sqlite3_column_int(header.handle, 2);
    }
    if (!sql_finish(&header, error))
        return false;

    const char *path = sqlite3_db_filename(connection, "main");
    bool empty = application == 0 && *version == 0 && objects == 0;
    if (!empty && (application != SCHEMA_APPLICATION_ID || *version < 1))
        return FAIL(error, ERROR_INVALID, "%s is another program's database" SCHEMA_MOVE_ASIDE, path);
    if (!empty && *version < SCHEMA_FIRST_VERSION)
        return FAIL(error, ERROR_INVALID, "%s has schema %d, which no release had" SCHEMA_MOVE_ASIDE, path,
                    *version);
    if (*version > newest)
        return FAIL(error, ERROR_INVALID,
                    "%s has schema %d, from a newer release; this one reads up to %d. "
                    "Install that release again, or restore a backup from before it",
                    path, *version, newest);
    return true;
}

bool schema_migrate(sqlite3 *connection, const struct embedded_file *steps, int version, struct error *error)
{
    int found = 0;
    if (!schema_read_version(connection, version, &found, error))
        return false;
    if (found == version)
        return true;

    /* The stamp is part of the transaction, so an interrupted migration leaves the old version whole. */
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             SCHEMA_APPLICATION_ID, version);
    /* Whether a file can shrink is settled before its first table is made. */
    bool succeeded = (found > 0 || sql_execute(connection, "PRAGMA auto_vacuum = INCREMENTAL", error)) &&
                     sql_begin(connection, error);
    for (int next = found ? found + 1 : SCHEMA_FIRST_VERSION; succeeded && next <= version; next++)
        succeeded = sql_execute(connection, steps[next - SCHEMA_FIRST_VERSION].text, error);
    return sql_end(connection, succeeded && sql_execute(connection, stamp, error), error);
}
