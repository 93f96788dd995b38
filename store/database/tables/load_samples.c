#include "store/database/tables/load_samples.h"

#include "store/database/sql.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOAD_COLUMNS "time_ms, seconds, watts, coarse_watts, load_percent, frequency_mhz, nodes"

enum { TIME, SECONDS, WATTS, COARSE_WATTS, LOAD, FREQUENCY, NODES };

static bool insert_samples(sqlite3 *connection, struct load_sample *const *samples, int count,
                           struct error *error)
{
    struct statement insert =
        sql_prepare(connection, "INSERT INTO load_samples (" LOAD_COLUMNS ") "
                                "VALUES (:time, :seconds, :watts, :coarse, :load, :frequency, :nodes)");
    for (int i = 0; i < count; i++) {
        const struct load_sample *sample = samples[i];
        sql_run(
            &insert,
            SQL_VALUES(SQL(":time", sample->time_ms), SQL(":seconds", sample->seconds),
                       SQL(":watts", sample->watts), SQL(":coarse", sample->coarse_watts),
                       sql_blob(":load", sample->load_percent, sample->cpu_count),
                       sql_blob(":frequency", sample->frequency_mhz, sample->cpu_count * sizeof(uint16_t)),
                       sql_blob(":nodes", sample->nodes, sample->node_count * sizeof(struct node_memory))));
    }
    return sql_finish(&insert, error);
}

static bool drop(sqlite3 *connection, const char *text, int64_t bound, struct error *error)
{
    return sql_change(connection, text, SQL_VALUES(SQL(":bound", bound)), error);
}

/* With the other columns, the index, and the part of a page that rows leave empty. */
static int64_t stored_bytes(const struct load_sample *sample)
{
    return (3 * (int64_t)sample->cpu_count + sample->node_count * (int64_t)sizeof *sample->nodes + 64) * 4 /
           3;
}

static bool append(sqlite3 *connection, struct load_sample *const *samples, int count, int64_t bytes,
                   struct error *error)
{
    return drop(connection, "DELETE FROM load_samples WHERE time_ms >= :bound", samples[0]->time_ms, error) &&
           insert_samples(connection, samples, count, error) &&
           drop(connection,
                "DELETE FROM load_samples WHERE id <= (SELECT max(id) FROM load_samples) - :bound",
                bytes / stored_bytes(samples[0]), error);
}

struct batch {
    struct load_sample *const *samples;
    int count;
    struct load_retention retention;
};

static bool save_batch(sqlite3 *connection, void *context, struct error *error)
{
    const struct batch *batch = context;
    return (batch->count == 0 ||
            append(connection, batch->samples, batch->count, batch->retention.bytes, error)) &&
           drop(connection, "DELETE FROM load_samples WHERE time_ms <= :bound", batch->retention.after_ms,
                error);
}

bool database_save_load(struct database *database, struct load_sample *const *samples, int count,
                        struct load_retention retention, struct error *error)
{
    return database_write(database, save_batch, &(struct batch){samples, count, retention}, error);
}

static double real_or_nan(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN : sqlite3_column_double(row, column);
}

static void copy_blob(sqlite3_stmt *row, int column, void *to, size_t bytes)
{
    const void *blob = sqlite3_column_blob(row, column);
    if (blob && (size_t)sqlite3_column_bytes(row, column) >= bytes)
        memcpy(to, blob, bytes);
}

static struct load_sample *read_sample(sqlite3_stmt *row)
{
    struct load_sample *sample = load_sample_new(
        sqlite3_column_bytes(row, LOAD), sqlite3_column_bytes(row, NODES) / (int)sizeof(struct node_memory));
    if (!sample)
        return NULL;
    sample->time_ms = sqlite3_column_int64(row, TIME);
    sample->seconds = sqlite3_column_double(row, SECONDS);
    sample->watts = real_or_nan(row, WATTS);
    sample->coarse_watts = real_or_nan(row, COARSE_WATTS);
    copy_blob(row, LOAD, sample->load_percent, sample->cpu_count);
    copy_blob(row, FREQUENCY, sample->frequency_mhz, sample->cpu_count * sizeof(uint16_t));
    copy_blob(row, NODES, sample->nodes, sample->node_count * sizeof(struct node_memory));
    return sample;
}

bool database_visit_load(struct database *database, int64_t after_ms, int64_t until_ms, load_visitor *visit,
                         void *context, struct error *error)
{
    sqlite3 *connection = database_begin_read(database, error);
    if (!connection)
        return false;
    struct statement select = sql_query(connection,
                                        "SELECT " LOAD_COLUMNS " FROM load_samples WHERE time_ms > :after "
                                        "AND time_ms <= :until ORDER BY time_ms DESC",
                                        SQL_VALUES(SQL(":after", after_ms), SQL(":until", until_ms)));
    for (bool wanted = true; wanted && sql_next(&select);) {
        struct load_sample *sample = read_sample(select.handle);
        if (!sample)
            select.status = SQLITE_NOMEM;
        wanted = sample && visit(context, sample);
        free(sample);
    }
    return database_end_read(database, connection, sql_finish(&select, error));
}
