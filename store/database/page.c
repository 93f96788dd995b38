#include "store/database/page.h"

#include "profiler/json/fields.h"
#include "store/database/sql.h"
#include "store/files/csv.h"

#include <string.h>
#include <time.h>

enum { COLUMN_NAME_BYTES = 64 };

struct column {
    char name[COLUMN_NAME_BYTES];
    const char *hint;
};

static struct column column_of(sqlite3_stmt *row, int index)
{
    const char *title = sqlite3_column_name(row, index);
    title = title ? title : "";
    int length = (int)strcspn(title, ":");
    struct column column = {.hint = title + length};
    snprintf(column.name, sizeof column.name, "%.*s", length, title);
    return column;
}

static json_t *value_to_json(sqlite3_stmt *row, int index, const char *hint)
{
    int type = sqlite3_column_type(row, index);
    if (type == SQLITE_NULL)
        return json_null();
    if (strcmp(hint, ":flag") == 0)
        return json_boolean(sqlite3_column_int(row, index));
    if (strcmp(hint, ":json") == 0) {
        json_t *json = sql_column_json(row, index);
        return json ? json : json_null();
    }
    if (type == SQLITE_INTEGER || strcmp(hint, ":time") == 0)
        return json_integer(sqlite3_column_int64(row, index));
    if (type == SQLITE_FLOAT)
        return number_to_json(sqlite3_column_double(row, index));
    const char *text = (const char *)sqlite3_column_text(row, index);
    return text ? text_to_json(text) : NULL;
}

static json_t *row_to_json(sqlite3_stmt *row)
{
    json_t *json = json_object();
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        struct column column = column_of(row, i);
        json = with_member(json, column.name, value_to_json(row, i, column.hint));
    }
    return json;
}

static void write_time(FILE *csv, time_t time)
{
    char text[sizeof "-2147483648-12-31T23:59:59Z"];
    struct tm parts;
    if (gmtime_r(&time, &parts) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        fputs(text, csv);
}

static void write_value(FILE *csv, sqlite3_stmt *row, int index)
{
    int type = sqlite3_column_type(row, index);
    const char *hint = column_of(row, index).hint;
    if (type == SQLITE_NULL)
        return;
    if (strcmp(hint, ":flag") == 0)
        fputs(sqlite3_column_int(row, index) ? "true" : "false", csv);
    else if (strcmp(hint, ":time") == 0)
        write_time(csv, sqlite3_column_int64(row, index));
    else if (type == SQLITE_INTEGER)
        fprintf(csv, "%lld", sqlite3_column_int64(row, index));
    else if (type == SQLITE_FLOAT)
        fprintf(csv, "%.9g", sqlite3_column_double(row, index));
    else if (sqlite3_column_text(row, index))
        write_csv_text(csv, (const char *)sqlite3_column_text(row, index));
}

static void write_csv(FILE *csv, struct statement *select)
{
    int count = sqlite3_column_count(select->handle);
    for (int i = 0; i < count; i++)
        fprintf(csv, "%s%s", column_of(select->handle, i).name, i + 1 < count ? "," : "\r\n");
    while (!ferror(csv) && sql_next(select))
        for (int i = 0; i < count; i++) {
            write_value(csv, select->handle, i);
            fputs(i + 1 < count ? "," : "\r\n", csv);
        }
}

static bool read_page(sqlite3 *connection, const struct page_query *query, struct page *page,
                      struct error *error)
{
    const struct sql_value *values =
        SQL_VALUES(SQL(":user", page->user_id), SQL(":subject", page->subject), SQL(":search", page->search),
                   SQL(":filters", page->filters), SQL(":limit", page->limit), SQL(":offset", page->offset));
    struct statement count = sql_compose(connection, "SELECT count(*) FROM %s", query->source);
    sql_bind(&count, values);
    if (!sql_integer(count, &page->total, error))
        return false;

    struct statement select =
        sql_compose(connection, "SELECT %s FROM %s ORDER BY %s LIMIT :limit OFFSET :offset", query->columns,
                    query->source, query->order);
    sql_bind(&select, values);
    if (page->csv)
        write_csv(page->csv, &select);
    while (!page->csv && sql_next(&select))
        if (json_array_append_new(page->rows, row_to_json(select.handle)) != 0)
            select.status = SQLITE_NOMEM;
    return sql_finish(&select, error);
}

bool database_read_page(struct database *database, const struct page_query *query, struct page *page,
                        struct error *error)
{
    sqlite3 *connection = sql_check_complete(database, error) ? database_begin_read(database, error) : NULL;
    return connection && database_end_read(database, connection, read_page(connection, query, page, error));
}
