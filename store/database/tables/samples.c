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

bool database_save_sample(struct database *database, const struct measurement_key *key,
                          const struct sample_origin *origin, const json_t *sample, struct error *error)
{
    static const char script[] =
        "REPLACE INTO samples (" KEY_COLUMNS ", origin, json, measured_at) "
        "VALUES (" KEY_VALUES ", :origin, :json, strftime('%s', 'now'));"
        "DELETE FROM samples WHERE id IN (SELECT id FROM samples WHERE machine_id = :machine "
        "AND origin = :origin ORDER BY id DESC LIMIT -1 OFFSET :kept)";
    return database_change(database, script,
                           SQL_VALUES(SQL_KEY(key), SQL(":origin", origin->name), SQL(":json", sample),
                                      SQL(":kept", origin->most_kept)),
                           NULL, error);
}

bool database_write_samples(struct database *database, int64_t machine_id, int feature_version, FILE *stream,
                            struct error *error)
{
    /* In batches, so that others get their turns. The plus keeps SQLite from using the index, after which it
     * would have to sort every sample. */
    static const char batch[] = "SELECT id, json FROM samples WHERE id < :id AND +machine_id = :machine AND "
                                "feature_version = :feature_version ORDER BY id DESC LIMIT 64";
    for (int64_t id = INT64_MAX; id > 0;) {
        struct statement select = database_query(database, batch,
                                                 SQL_VALUES(SQL(":id", id), SQL(":machine", machine_id),
                                                            SQL(":feature_version", feature_version)));
        id = 0;
        while (sql_next(&select)) {
            id = sqlite3_column_int64(select.handle, 0);
            const char *text = (const char *)sqlite3_column_text(select.handle, 1);
            fprintf(stream, "%s\n", text ? text : "");
        }
        if (!sql_finish(&select, error))
            return false;
    }
    return true;
}
