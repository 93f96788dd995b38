#include "store/database/tables/twins.h"

#include "store/database/tables/writes.h"

#define THE_ROW "(name = :name OR (:name IS NULL AND name IS NULL AND machine_id = :machine))"
#define SQL_ROW(row) SQL(":machine", (row).machine_id), SQL(":name", (row).name)

/* What came with this name, unless it is of the kind of machine that :key names; that may be NULL. */
#define IMPORTED                                                                                             \
    "(SELECT id FROM machines WHERE instr(key, " IMPORTED_PREFIX ") = 1 AND key IS NOT " IMPORTED_PREFIX     \
    " || :key)"

struct twin_write {
    struct twin_row row;
    const struct twin *twin; /* NULL if none takes the row's place */
    bool existed;
};

static bool delete_row(sqlite3 *connection, void *context, struct error *error)
{
    static const char script[] = "DELETE FROM samples WHERE machine_id IN " IMPORTED ";"
                                 "DELETE FROM models WHERE machine_id IN " IMPORTED ";"
                                 "UPDATE machines SET served_model = 0 WHERE id IN " IMPORTED ";"
                                 "DELETE FROM twins WHERE " THE_ROW;
    struct twin_write *write = context;
    bool deleted = sql_change(
        connection, script,
        SQL_VALUES(SQL_ROW(write->row), SQL(":key", write->twin ? write->twin->key : NULL)), error);
    write->existed = deleted && sqlite3_changes(connection) > 0;
    return deleted;
}

static bool replace_row(sqlite3 *connection, void *context, struct error *error)
{
    static const char insert[] = "INSERT INTO twins (machine_id, name, summary, curves, topology) "
                                 "SELECT :machine, :name, :summary, :curves, :topology "
                                 "WHERE :name IS NULL OR (SELECT count(name) FROM twins) < :most";
    struct twin_write *write = context;
    const struct twin *twin = write->twin;
    json_auto_t *summary = twin_to_json(twin, TWIN_BRIEF);
    json_auto_t *curves = curves_to_json(&twin->curves, &twin->machine, "");
    json_auto_t *topology = graph_to_json(&twin->graph, COMPONENT_TYPE_COUNT);
    return delete_row(connection, write, error) &&
           sql_change(connection, insert,
                      SQL_VALUES(SQL_ROW(write->row), SQL(":summary", summary), SQL(":curves", curves),
                                 SQL(":topology", topology), SQL(":most", NAMED_TWINS_MAX)),
                      error) &&
           (sqlite3_changes(connection) > 0 ||
            FAIL(error, ERROR_NOT_APPLICABLE, "%d machines are stored already; delete one first",
                 NAMED_TWINS_MAX));
}

bool sql_save_twin(sqlite3 *connection, struct twin_row row, const struct twin *twin, struct error *error)
{
    return replace_row(connection, &(struct twin_write){row, twin, false}, error);
}

bool database_save_twin(struct database *database, struct twin_row row, const struct twin *twin,
                        bool *replaced, struct error *error)
{
    struct twin_write write = {row, twin, false};
    bool saved = database_write(database, replace_row, &write, error);
    *replaced = write.existed;
    return saved;
}

static bool fail_as_missing(struct error *error)
{
    return FAIL(error, ERROR_NOT_APPLICABLE, "no such twin is stored");
}

bool database_delete_twin(struct database *database, struct twin_row row, struct error *error)
{
    struct twin_write write = {.row = row};
    return database_write(database, delete_row, &write, error) && (write.existed || fail_as_missing(error));
}

bool database_load_twin(struct database *database, struct twin_row row, struct twin *twin,
                        struct error *error)
{
    *twin = (struct twin){0};
    sqlite3 *connection = database_begin_read(database, error);
    if (!connection)
        return false;
    struct statement select = sql_query(
        connection, "SELECT summary, curves, topology FROM twins WHERE " THE_ROW, SQL_VALUES(SQL_ROW(row)));
    bool found = sql_next(&select);
    json_auto_t *json = NULL;
    if (found) {
        json = with_member(sql_column_json(select.handle, 0), "curves", sql_column_json(select.handle, 1));
        json = with_member(json, "topology", sql_column_json(select.handle, 2));
    }
    struct error cause;
    return database_end_read(database, connection, sql_finish(&select, error)) &&
           (found || fail_as_missing(error)) &&
           (twin_from_json(json, twin, &cause) ||
            FAIL(error, ERROR_SYSTEM, "a stored twin is damaged: %s", cause.message));
}

bool database_visit_twins(struct database *database, twin_visitor *visit, void *context, struct error *error)
{
    sqlite3 *connection = database_begin_read(database, error);
    if (!connection)
        return false;
    struct statement select =
        sql_prepare(connection, "SELECT machine_id, name, summary FROM twins ORDER BY name, machine_id");
    while (sql_next(&select)) {
        struct twin_row row = {sqlite3_column_int64(select.handle, 0),
                               (const char *)sqlite3_column_text(select.handle, 1)};
        json_auto_t *summary = sql_column_json(select.handle, 2);
        struct twin twin;
        if (twin_from_json(summary, &twin, NULL))
            visit(context, row, &twin);
        twin_free(&twin);
    }
    return database_end_read(database, connection, sql_finish(&select, error));
}
