#include "store/database/tables/load_samples.h"

#include "store/database/sql.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOAD_COLUMNS "time_ms, seconds, watts, coarse_watts, load_percent, frequency_mhz, nodes"

enum { TIME, SECONDS, WATTS, COARSE_WATTS, LOAD, FREQUENCY, NODES };

static void bind_blob(struct statement *statement, int column, const void *data, size_t bytes)
{
    if (statement->status == SQLITE_OK)
        statement->status = sqlite3_bind_blob64(statement->handle, column + 1, data, bytes, SQLITE_STATIC);
}

static bool insert_samples(sqlite3 *connection, struct load_sample *const *samples, int count,
                           struct error *error)
{
    struct statement insert = sql_prepare(connection, "INSERT INTO load_samples (" LOAD_COLUMNS
                                                      ") VALUES (:time, :seconds, :watts, :coarse, ?, ?, ?)");
    for (int i = 0; i < count; i++) {
        const struct load_sample *sample = samples[i];
        sql_bind_integer(&insert, ":time", sample->time_ms);
        sql_bind_real(&insert, ":seconds", sample->seconds);
        sql_bind_real(&insert, ":watts", sample->watts);
        sql_bind_real(&insert, ":coarse", sample->coarse_watts);
        bind_blob(&insert, LOAD, sample->load_percent, sample->cpu_count);
        bind_blob(&insert, FREQUENCY, sample->frequency_mhz, sample->cpu_count * sizeof(uint16_t));
        bind_blob(&insert, NODES, sample->nodes, sample->node_count * sizeof(struct node_memory));
        sql_run(&insert);
    }
    return sql_finish(&insert, error);
}

static bool drop(sqlite3 *connection, const char *text, int64_t bound, struct error *error)
{
    struct statement delete = sql_prepare(connection, text);
    sql_bind_integer(&delete, ":bound", bound);
    sql_run(&delete);
    return sql_finish(&delete, error);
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

struct tour {
    int64_t after_ms, until_ms;
    load_visitor *visit;
    void *context;
};

static bool visit_rows(sqlite3 *connection, void *context, struct error *error)
{
    const struct tour *tour = context;
    struct statement select =
        sql_prepare(connection, "SELECT " LOAD_COLUMNS " FROM load_samples WHERE time_ms > :after "
                                "AND time_ms <= :until ORDER BY time_ms DESC");
    sql_bind_integer(&select, ":after", tour->after_ms);
    sql_bind_integer(&select, ":until", tour->until_ms);
    for (bool wanted = true; wanted && sql_next(&select);) {
        struct load_sample *sample = read_sample(select.handle);
        if (!sample)
            select.status = SQLITE_NOMEM;
        wanted = sample && tour->visit(tour->context, sample);
        free(sample);
    }
    return sql_finish(&select, error);
}

bool database_visit_load(struct database *database, int64_t after_ms, int64_t until_ms, load_visitor *visit,
                         void *context, struct error *error)
{
    return database_read(database, visit_rows, &(struct tour){after_ms, until_ms, visit, context}, error);
}
