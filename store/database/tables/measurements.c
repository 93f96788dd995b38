#include "store/database/database.h"

#include "profiler/json/timings.h"
#include "store/database/tables/key.h"

#define TIMING_COLUMNS "kernel, revision, threads, seconds, setup_seconds, extra_bytes, tuned_calls"

static struct statement prepare_with_key(sqlite3 *connection, const char *text,
                                         const struct measurement_key *key)
{
    struct statement statement = sql_prepare(connection, text);
    sql_bind_key(&statement, key);
    return statement;
}

static bool insert_timings(sqlite3 *connection, const struct measurement_key *key,
                           const struct timing *timings, int count, struct error *error)
{
    static const char text[] =
        "REPLACE INTO measurements (" KEY_COLUMNS ", " TIMING_COLUMNS ", measured_at) VALUES (" KEY_VALUES
        ", :kernel, :revision, :threads, :seconds, :setup_seconds, :extra_bytes, :tuned_calls, "
        "strftime('%s', 'now'))";
    struct statement insert = prepare_with_key(connection, text, key);
    char name[KERNEL_NAME_BYTES];
    for (const struct timing *timing = timings; timing < timings + count; timing++) {
        variant_name(&timing->variant, name);
        sql_bind_text(&insert, ":kernel", name);
        sql_bind_integer(&insert, ":revision", timing->revision);
        sql_bind_integer(&insert, ":threads", timing->threads);
        sql_bind_real(&insert, ":seconds", timing->seconds);
        sql_bind_real(&insert, ":setup_seconds", timing->setup_seconds);
        sql_bind_integer(&insert, ":extra_bytes", timing->extra_bytes);
        sql_bind_integer(&insert, ":tuned_calls", timing->tuned_calls);
        sql_run(&insert);
    }
    return sql_finish(&insert, error);
}

static bool delete_timings(sqlite3 *connection, const struct measurement_key *key, struct error *error)
{
    struct statement delete = prepare_with_key(
        connection, "DELETE FROM measurements WHERE (" KEY_COLUMNS ") = (" KEY_VALUES ")", key);
    sql_run(&delete);
    return sql_finish(&delete, error);
}

struct report {
    const struct measurement_key *key;
    const struct timing *timings;
    int count;
};

static bool replace_timings(sqlite3 *connection, void *context, struct error *error)
{
    const struct report *report = context;
    return (report->count == 0 || delete_timings(connection, report->key, error)) &&
           insert_timings(connection, report->key, report->timings, report->count, error);
}

bool database_save_timings(struct database *database, const struct measurement_key *key,
                           const struct timing *timings, int count, struct error *error)
{
    return database_write(database, replace_timings, &(struct report){key, timings, count}, error);
}

/* False if the timing is stale. */
static bool read_timing(sqlite3_stmt *row, struct timing *timing)
{
    const char *name = (const char *)sqlite3_column_text(row, 0);
    *timing = (struct timing){
        .revision = sqlite3_column_int(row, 1),
        .threads = sqlite3_column_int(row, 2),
        .seconds = sqlite3_column_double(row, 3),
        .setup_seconds = sqlite3_column_double(row, 4),
        .extra_bytes = sqlite3_column_int64(row, 5),
        .tuned_calls = sqlite3_column_int64(row, 6),
    };
    return name && kernel_from_name(name, &timing->variant) &&
           timing->revision == variant_revision(&timing->variant);
}

bool database_load_timings(struct database *database, const struct measurement_key *key,
                           struct timing timings[TIMINGS_MAX], int *count, struct error *error)
{
    static const char text[] = "SELECT " TIMING_COLUMNS " FROM measurements WHERE (" KEY_COLUMNS
                               ") = (" KEY_VALUES ") ORDER BY id DESC";
    pthread_mutex_lock(&database->reader_turn);
    struct statement select = sql_reuse(database->reader, text, &database->recall);
    sql_bind_key(&select, key);
    *count = 0;
    while (*count < TIMINGS_MAX && sql_next(&select))
        *count += read_timing(select.handle, &timings[*count]);
    bool succeeded = sql_put_back(&select, error);
    pthread_mutex_unlock(&database->reader_turn);
    return succeeded;
}
