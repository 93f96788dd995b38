#include "store/database/tables/samples.h"

#include "store/database/tables/key.h"

#include <string.h>

const struct sample_origin sample_origins[SAMPLE_ORIGIN_COUNT] = {[SAMPLE_GENERATED] = {"generated", 4000},
                                                                  [SAMPLE_UPLOAD] = {"upload", 1000},
                                                                  [SAMPLE_REPORT] = {"report", 1000}};

enum sample_origin_id sample_origin_named(const char *name)
{
    enum sample_origin_id origin = SAMPLE_GENERATED;
    while (origin < SAMPLE_ORIGIN_COUNT && strcmp(name, sample_origins[origin].name) != 0)
        origin++;
    return origin;
}

static bool insert_sample(sqlite3 *connection, const struct measurement_key *key, const char *origin,
                          const json_t *sample, struct error *error)
{
    struct statement insert =
        sql_prepare(connection, "REPLACE INTO samples (" KEY_COLUMNS ", origin, json, measured_at) "
                                "VALUES (" KEY_VALUES ", :origin, :json, strftime('%s', 'now'))");
    sql_bind_key(&insert, key);
    sql_bind_text(&insert, ":origin", origin);
    sql_bind_json(&insert, ":json", sample);
    sql_run(&insert);
    return sql_finish(&insert, error);
}

static bool drop_oldest(sqlite3 *connection, int64_t machine_id, const struct sample_origin *origin,
                        struct error *error)
{
    struct statement delete =
        sql_prepare(connection, "DELETE FROM samples WHERE id IN (SELECT id FROM samples WHERE machine_id = "
                                ":machine AND origin = :origin ORDER BY id DESC LIMIT -1 OFFSET :kept)");
    sql_bind_integer(&delete, ":machine", machine_id);
    sql_bind_text(&delete, ":origin", origin->name);
    sql_bind_integer(&delete, ":kept", origin->most_kept);
    sql_run(&delete);
    return sql_finish(&delete, error);
}

struct arrival {
    const struct measurement_key *key;
    const struct sample_origin *origin;
    const json_t *sample;
};

static bool add_sample(sqlite3 *connection, void *context, struct error *error)
{
    const struct arrival *arrival = context;
    return insert_sample(connection, arrival->key, arrival->origin->name, arrival->sample, error) &&
           drop_oldest(connection, arrival->key->machine_id, arrival->origin, error);
}

bool database_save_sample(struct database *database, const struct measurement_key *key,
                          const struct sample_origin *origin, const json_t *sample, struct error *error)
{
    return database_write(database, add_sample, &(struct arrival){key, origin, sample}, error);
}

/* Writes some of those below `id`, and lowers it to the last of them, or to 0 if there were none. */
static bool write_batch(sqlite3 *connection, int64_t machine_id, int feature_version, int64_t *id,
                        FILE *stream, struct error *error)
{
    /* The plus keeps SQLite from using the index, after which it would have to sort every sample. */
    struct statement select =
        sql_prepare(connection, "SELECT id, json FROM samples WHERE id < :id AND +machine_id = :machine AND "
                                "feature_version = :feature_version ORDER BY id DESC LIMIT 64");
    sql_bind_integer(&select, ":id", *id);
    sql_bind_integer(&select, ":machine", machine_id);
    sql_bind_integer(&select, ":feature_version", feature_version);
    *id = 0;
    while (sql_next(&select)) {
        *id = sqlite3_column_int64(select.handle, 0);
        const char *text = (const char *)sqlite3_column_text(select.handle, 1);
        fprintf(stream, "%s\n", text ? text : "");
    }
    return sql_finish(&select, error);
}

bool database_write_samples(struct database *database, int64_t machine_id, int feature_version, FILE *stream,
                            struct error *error)
{
    /* In batches, so that others get their turns. */
    bool succeeded = true;
    for (int64_t id = INT64_MAX; succeeded && id > 0;) {
        pthread_mutex_lock(&database->turn);
        succeeded = write_batch(database->connection, machine_id, feature_version, &id, stream, error);
        pthread_mutex_unlock(&database->turn);
    }
    return succeeded;
}
