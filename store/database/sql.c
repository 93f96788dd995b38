#include "store/database/sql.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool sql_fail(sqlite3 *connection, struct error *error)
{
    if (health_explain(connection, error))
        return false;
    return FAIL(error, ERROR_SYSTEM, "%s: %s", sqlite3_db_filename(connection, "main"),
                sqlite3_errmsg(connection));
}

bool sql_execute(sqlite3 *connection, const char *statements, struct error *error)
{
    return sqlite3_exec(connection, statements, NULL, NULL, NULL) == SQLITE_OK || sql_fail(connection, error);
}

struct statement sql_prepare(sqlite3 *connection, const char *text)
{
    struct statement statement = {.connection = connection};
    statement.status = sqlite3_prepare_v2(connection, text, -1, &statement.handle, NULL);
    return statement;
}

struct statement sql_compose(sqlite3 *connection, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    struct statement statement =
        text ? sql_prepare(connection, text) : (struct statement){.status = SQLITE_NOMEM};
    sqlite3_free(text);
    return statement;
}

struct sql_value sql_whole(const char *name, int64_t value)
{
    return (struct sql_value){name, SQL_INTEGER, .integer = value};
}

struct sql_value sql_real(const char *name, double value)
{
    return (struct sql_value){name, SQL_REAL, .real = value};
}

struct sql_value sql_text(const char *name, const char *value)
{
    return (struct sql_value){name, SQL_TEXT, .data = value};
}

struct sql_value sql_blob(const char *name, const void *data, size_t bytes)
{
    return (struct sql_value){name, SQL_BLOB, .integer = (int64_t)bytes, .data = data};
}

struct sql_value sql_json(const char *name, const json_t *value)
{
    return (struct sql_value){name, SQL_JSON, .data = value};
}

static int bind_parameter(sqlite3_stmt *handle, int place, const struct sql_value *value)
{
    const char *name = sqlite3_bind_parameter_name(handle, place);
    while (value && value->name && strcmp(value->name, name) != 0)
        value++;
    if (!value || !value->name)
        return SQLITE_RANGE;
    if (value->type == SQL_INTEGER)
        return sqlite3_bind_int64(handle, place, value->integer);
    if (value->type == SQL_REAL)
        return sqlite3_bind_double(handle, place, value->real);
    if (value->type == SQL_TEXT)
        return sqlite3_bind_text(handle, place, value->data, -1, SQLITE_STATIC);
    if (value->type == SQL_BLOB)
        return sqlite3_bind_blob64(handle, place, value->data, value->integer, SQLITE_STATIC);
    char *text = json_dumps(value->data, JSON_COMPACT);
    return text ? sqlite3_bind_text(handle, place, text, -1, free) : SQLITE_NOMEM;
}

void sql_bind(struct statement *statement, const struct sql_value *values)
{
    int count = sqlite3_bind_parameter_count(statement->handle);
    for (int place = 1; place <= count && statement->status == SQLITE_OK; place++)
        statement->status = bind_parameter(statement->handle, place, values);
}

struct statement sql_query(sqlite3 *connection, const char *text, const struct sql_value *values)
{
    struct statement statement = sql_prepare(connection, text);
    sql_bind(&statement, values);
    return statement;
}

struct statement database_query(struct database *database, const char *text, const struct sql_value *values)
{
    pthread_mutex_lock(&database->turn);
    struct statement statement = sql_query(database->connection, text, values);
    statement.turn = &database->turn;
    return statement;
}

const char *sql_column_string(struct statement *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement->handle, column);
    if (!text)
        statement->status = SQLITE_NOMEM;
    return text;
}

json_t *sql_column_json(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? json_loads(text, 0, NULL) : NULL;
}

void sql_column_text(sqlite3_stmt *row, int column, char *text, size_t capacity)
{
    const char *value = (const char *)sqlite3_column_text(row, column);
    snprintf(text, capacity, "%s", value ? value : "");
}

bool sql_next(struct statement *statement)
{
    if (statement->status != SQLITE_OK)
        return false;
    int status = sqlite3_step(statement->handle);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        statement->status = status;
    return status == SQLITE_ROW;
}

void sql_run(struct statement *statement, const struct sql_value *values)
{
    sql_bind(statement, values);
    sql_next(statement);
    if (statement->status == SQLITE_OK)
        statement->status = sqlite3_reset(statement->handle);
}

static bool check(const struct statement *statement, struct error *error)
{
    if (statement->status == SQLITE_NOMEM)
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the database");
    if (statement->status == SQLITE_RANGE)
        return FAIL(error, ERROR_SYSTEM, "a parameter has no value in: %s", sqlite3_sql(statement->handle));
    return statement->status == SQLITE_OK || sql_fail(statement->connection, error);
}

bool sql_finish(struct statement *statement, struct error *error)
{
    bool succeeded = check(statement, error);
    sqlite3_finalize(statement->handle);
    if (statement->turn)
        pthread_mutex_unlock(statement->turn);
    return succeeded;
}

bool sql_finish_all(struct statement *statements, int count, struct error *error)
{
    /* Finishing any would clear the connection's error. */
    bool succeeded = true;
    for (int i = 0; succeeded && i < count; i++)
        succeeded = check(&statements[i], error);
    for (int i = 0; i < count; i++)
        sqlite3_finalize(statements[i].handle);
    return succeeded;
}

bool sql_integer(struct statement select, int64_t *value, struct error *error)
{
    *value = sql_next(&select) ? sqlite3_column_int64(select.handle, 0) : 0;
    return sql_finish(&select, error);
}

bool sql_change(sqlite3 *connection, const char *script, const struct sql_value *values, struct error *error)
{
    bool changed = true;
    while (changed && *script) {
        struct statement statement = {.connection = connection};
        statement.status = sqlite3_prepare_v2(connection, script, -1, &statement.handle, &script);
        sql_run(&statement, values);
        changed = sql_finish(&statement, error);
    }
    return changed;
}

bool sql_put_back(struct statement *statement, struct error *error)
{
    bool succeeded = check(statement, error);
    sqlite3_reset(statement->handle);
    return succeeded;
}

bool sql_begin(sqlite3 *connection, struct error *error)
{
    return sql_execute(connection, "BEGIN IMMEDIATE", error);
}

bool sql_end(sqlite3 *connection, bool succeeded, struct error *error)
{
    if (succeeded && sql_execute(connection, "COMMIT", error))
        return true;
    sqlite3_exec(connection, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

bool sql_check_complete(struct database *database, struct error *error)
{
    struct database_condition condition = database_condition(database);
    return !database->incomplete || FAIL(error, ERROR_SYSTEM, "%s", condition.reason.message);
}

int64_t sql_file_bytes(const char *path, const char *suffix)
{
    char name[PATH_MAX + sizeof "-journal"];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    struct stat status;
    return stat(name, &status) == 0 ? status.st_size : 0;
}

enum soundness sql_check(sqlite3 *connection, const char *table)
{
    struct statement verdicts =
        sql_compose(connection, table ? "PRAGMA quick_check(%Q)" : "PRAGMA quick_check(1)", table);
    char verdict[sizeof "ok" + 1] = "";
    if (sql_next(&verdicts))
        sql_column_text(verdicts.handle, 0, verdict, sizeof verdict);
    sqlite3_finalize(verdicts.handle);
    int status = verdicts.status & 0xff;
    if (status == SQLITE_NOMEM || status == SQLITE_INTERRUPT || status == SQLITE_BUSY)
        return SQL_UNCHECKED;
    return strcmp(verdict, "ok") == 0 ? SQL_WHOLE : SQL_DAMAGED;
}
