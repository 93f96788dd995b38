#include "store/database/tables/twins.h"

#include "kernels/base/numbers.h"
#include "store/database/tables/writes.h"

#define THE_ROW "(name = :name OR (:name IS NULL AND name IS NULL AND machine_id = :machine))"

static struct statement about_row(sqlite3 *connection, const char *text, struct twin_row row)
{
    struct statement statement = sql_prepare(connection, text);
    sql_bind_integer(&statement, ":machine", row.machine_id);
    if (row.name)
        sql_bind_text(&statement, ":name", row.name);
    return statement;
}

/* Unless it is of the kind of machine that `kept_key` names; that may be NULL. */
static bool drop_imported(sqlite3 *connection, const char *name, const char *kept_key, struct error *error)
{
    static const char *const actions[] = {"DELETE FROM samples WHERE machine_id",
                                          "DELETE FROM models WHERE machine_id",
                                          "UPDATE machines SET served_model = 0 WHERE id"};
    bool dropped = true;
    for (size_t i = 0; name && dropped && i < COUNT_OF(actions); i++) {
        struct statement drop = sql_compose(connection,
                                            "%s IN (SELECT id FROM machines WHERE instr(key, " IMPORTED_PREFIX
                                            ") = 1 AND key IS NOT " IMPORTED_PREFIX " || :key)",
                                            actions[i]);
        sql_bind_text(&drop, ":name", name);
        if (kept_key)
            sql_bind_text(&drop, ":key", kept_key);
        sql_run(&drop);
        dropped = sql_finish(&drop, error);
    }
    return dropped;
}

struct twin_write {
    struct twin_row row;
    const struct twin *twin; /* NULL if none takes the row's place */
    bool existed;
};

static bool delete_row(sqlite3 *connection, void *context, struct error *error)
{
    struct twin_write *write = context;
    struct statement delete = about_row(connection, "DELETE FROM twins WHERE " THE_ROW, write->row);
    sql_run(&delete);
    write->existed = sqlite3_changes(connection) > 0;
    return sql_finish(&delete, error) &&
           drop_imported(connection, write->row.name, write->twin ? write->twin->key : NULL, error);
}

/* Takes over `json`, which may be NULL for lack of memory. */
static void bind_part(struct statement *statement, const char *name, json_t *json)
{
    sql_bind_json(statement, name, json);
    json_decref(json);
}

static bool replace_row(sqlite3 *connection, void *context, struct error *error)
{
    struct twin_write *write = context;
    const struct twin *twin = write->twin;
    if (!delete_row(connection, write, error))
        return false;
    struct statement insert = about_row(connection,
                                        "INSERT INTO twins (machine_id, name, summary, curves, topology) "
                                        "SELECT :machine, :name, :summary, :curves, :topology "
                                        "WHERE :name IS NULL OR (SELECT count(name) FROM twins) < :most",
                                        write->row);
    bind_part(&insert, ":summary", twin_to_json(twin, TWIN_BRIEF));
    bind_part(&insert, ":curves", curves_to_json(&twin->curves, &twin->machine, ""));
    bind_part(&insert, ":topology", graph_to_json(&twin->graph, COMPONENT_TYPE_COUNT));
    sql_bind_integer(&insert, ":most", NAMED_TWINS_MAX);
    sql_run(&insert);
    bool inserted = sqlite3_changes(connection) > 0;
    return sql_finish(&insert, error) &&
           (inserted || FAIL(error, ERROR_NOT_APPLICABLE, "%d machines are stored already; delete one first",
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

struct twin_read {
    struct twin_row row;
    bool found;
    json_t *json;
};

static bool select_row(sqlite3 *connection, void *context, struct error *error)
{
    struct twin_read *read = context;
    struct statement select =
        about_row(connection, "SELECT summary, curves, topology FROM twins WHERE " THE_ROW, read->row);
    read->found = sql_next(&select);
    if (read->found) {
        read->json =
            with_member(sql_column_json(select.handle, 0), "curves", sql_column_json(select.handle, 1));
        read->json = with_member(read->json, "topology", sql_column_json(select.handle, 2));
    }
    return sql_finish(&select, error);
}

bool database_load_twin(struct database *database, struct twin_row row, struct twin *twin,
                        struct error *error)
{
    *twin = (struct twin){0};
    struct twin_read read = {.row = row};
    struct error cause;
    bool loaded = database_read(database, select_row, &read, error) &&
                  (read.found || fail_as_missing(error)) &&
                  (twin_from_json(read.json, twin, &cause) ||
                   FAIL(error, ERROR_SYSTEM, "a stored twin is damaged: %s", cause.message));
    json_decref(read.json);
    return loaded;
}

struct twin_tour {
    twin_visitor *visit;
    void *context;
};

static bool visit_rows(sqlite3 *connection, void *context, struct error *error)
{
    const struct twin_tour *tour = context;
    struct statement select =
        sql_prepare(connection, "SELECT machine_id, name, summary FROM twins ORDER BY name, machine_id");
    while (sql_next(&select)) {
        struct twin_row row = {sqlite3_column_int64(select.handle, 0),
                               (const char *)sqlite3_column_text(select.handle, 1)};
        json_t *summary = sql_column_json(select.handle, 2);
        struct twin twin;
        if (twin_from_json(summary, &twin, NULL))
            tour->visit(tour->context, row, &twin);
        twin_free(&twin);
        json_decref(summary);
    }
    return sql_finish(&select, error);
}

bool database_visit_twins(struct database *database, twin_visitor *visit, void *context, struct error *error)
{
    return database_read(database, visit_rows, &(struct twin_tour){visit, context}, error);
}
