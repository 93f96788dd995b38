#include "store/database/tables/observations.h"

#include "store/database/sql.h"

#include <time.h>

#define PLAIN_COLUMNS                                                                                        \
    "label, command, host, affinity, cpus, exit_status, signal, seconds, user_seconds, system_seconds, "     \
    "peak_memory_bytes, context_switches"
#define LISTED_COLUMNS                                                                                       \
    "id, started_at AS \"started_at:time\", " PLAIN_COLUMNS ", energy_joules AS \"energy_joules:json\", "    \
    "events AS \"events:json\""
#define FOUND PAGE_MATCHES("label") " OR " PAGE_MATCHES("command") " OR " PAGE_MATCHES("affinity")

const struct page_query observations_query = {
    .columns = LISTED_COLUMNS,
    .source = "observations WHERE user_id = :user AND (" FOUND ")",
    .order = "stored_at DESC, id DESC",
};

const struct page_query observation_query = {
    .columns = LISTED_COLUMNS ", timeline AS \"timeline:json\"",
    .source = "observations WHERE user_id = :user AND id = :subject",
    .order = "id",
};

struct record {
    int64_t user_id, id;
    json_t *json;
};

/* Each parameter that is named after a member gets its value. */
static void bind_members(struct statement *statement, const json_t *object)
{
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement->handle); i++) {
        const char *name = sqlite3_bind_parameter_name(statement->handle, i);
        const json_t *value = json_object_get(object, name + 1);
        if (json_is_string(value))
            sql_bind_text(statement, name, json_string_value(value));
        else if (json_is_integer(value))
            sql_bind_integer(statement, name, json_integer_value(value));
        else if (json_is_real(value))
            sql_bind_real(statement, name, json_real_value(value));
        else if (value)
            sql_bind_json(statement, name, value);
    }
}

static bool drop_oldest(sqlite3 *connection, int64_t user_id, struct error *error)
{
    struct statement delete = sql_prepare(
        connection,
        "DELETE FROM observations WHERE id IN (SELECT id FROM (SELECT id, count(*) OVER newer AS "
        "runs, sum(bytes) OVER newer AS total FROM observations WHERE user_id = :user WINDOW newer "
        "AS (ORDER BY id DESC)) WHERE runs > :runs OR total > :bytes)");
    sql_bind_integer(&delete, ":user", user_id);
    sql_bind_integer(&delete, ":runs", OBSERVATIONS_KEPT);
    sql_bind_integer(&delete, ":bytes", OBSERVATIONS_BYTES_MAX);
    sql_run(&delete);
    return sql_finish(&delete, error);
}

static bool insert_record(sqlite3 *connection, void *context, struct error *error)
{
    struct record *record = context;
    struct statement insert = sql_prepare(
        connection,
        "INSERT INTO observations (user_id, stored_at, bytes, started_at, " PLAIN_COLUMNS
        ", energy_joules, events, timeline) VALUES (:user, :now, :bytes, :started_at, :label, "
        ":command, :host, :affinity, :cpus, :exit_status, :signal, :seconds, :user_seconds, "
        ":system_seconds, :peak_memory_bytes, :context_switches, :energy_joules, :events, :timeline)");
    sql_bind_integer(&insert, ":user", record->user_id);
    sql_bind_integer(&insert, ":now", time(NULL));
    sql_bind_integer(&insert, ":bytes", (int64_t)json_dumpb(record->json, NULL, 0, JSON_COMPACT));
    bind_members(&insert, record->json);
    sql_run(&insert);
    record->id = sqlite3_last_insert_rowid(connection);
    return sql_finish(&insert, error) && drop_oldest(connection, record->user_id, error);
}

bool database_save_observation(struct database *database, int64_t user_id, struct observation *observation,
                               struct error *error)
{
    struct record record = {.user_id = user_id, .json = observation_to_json(observation)};
    bool saved = record.json ? database_write(database, insert_record, &record, error)
                             : FAIL(error, ERROR_NO_MEMORY, "out of memory");
    json_decref(record.json);
    observation->id = saved ? record.id : 0;
    return saved;
}

bool database_delete_observation(struct database *database, int64_t user_id, int64_t id, bool *found,
                                 struct error *error)
{
    return database_erase_record(database, "observations", user_id, id, found, error);
}
