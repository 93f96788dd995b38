#include "store/database/forgetting.h"

#include "store/database/tables/writes.h"

/* clang-format off */
/* One file has a row for each value type that it was read in, and for its transpose. */
#define THE_MATRIX                                                                                           \
    "matrices m JOIN matrices named USING (user_id, nnz) WHERE m.user_id = :user AND "           \
    "named.id = :matrix AND (m.id = named.id OR m.name = named.name AND " \
 "(m.rows, m.cols) IN (VALUES (named.rows, named.cols), (named.cols, named.rows)))"
#define ITS_KEY "SELECT m.fingerprint, m.value_type FROM " THE_MATRIX
#define EVERY_KEY                                                                                            \
    "SELECT fingerprint, value_type FROM matrices WHERE user_id = :user UNION "                              \
    "SELECT fingerprint, value_type FROM measurements WHERE user_id = :user"

/* Partitions and uploads have no fingerprint, and are known by their shape and any name that it has had. */
#define IS_IT(name, rows, cols, nnz)                                                                         \
    "EXISTS (SELECT 1 FROM " THE_MATRIX " AND (m.rows, m.cols, m.nnz) = (" rows ", " cols ", " nnz ") AND "  \
    "(" name " = m.name OR " name " IN (SELECT d.name FROM decisions d WHERE d.matrix_id = m.id)))"
#define UPLOAD(member) "json_extract(upload.value, '$." member "')"
#define ITS_UPLOAD IS_IT(UPLOAD("name"), UPLOAD("matrix.rows"), UPLOAD("matrix.cols"), UPLOAD("matrix.nnz"))
#define EVERY_UPLOAD UPLOAD("matrix") " IS NOT NULL"

#define DELETE_SAMPLES(keys)                                                                                 \
    "DELETE FROM samples WHERE :with_samples AND origin != 'generated' AND (fingerprint, value_type) IN ("   \
    keys ") AND machine_id IN (SELECT id FROM machines WHERE key NOT GLOB '" IMPORTED_MARK "*')"

/* The row stays, since its id would be given again. A training's results are only tallies. */
#define BLANK_JOBS(is_forgotten)                                                                             \
    "UPDATE jobs SET warnings = '[]', results = CASE kind WHEN 'train' THEN results ELSE '{}' END, "         \
    "uploads = (SELECT json_group_array(json(CASE WHEN " is_forgotten " THEN json_set(json_remove("          \
    "upload.value, '$.matrix', '$.reading', '$.warnings'), '$.name', " UPLOAD("id") ") ELSE upload.value "   \
    "END)) FROM json_each(jobs.uploads) upload) WHERE user_id = :user AND state != 'running' AND "           \
    "EXISTS (SELECT 1 FROM json_each(jobs.uploads) upload WHERE " is_forgotten ")"

static const char for_one[] =
    DELETE_SAMPLES(ITS_KEY) ";"
    BLANK_JOBS(ITS_UPLOAD) ";"
    "DELETE FROM partitions WHERE user_id = :user AND "
        IS_IT("partitions.name", "partitions.rows", "partitions.cols", "partitions.nnz") ";"
    "DELETE FROM measurements WHERE user_id = :user AND (fingerprint, value_type) IN (" ITS_KEY ");"
    "DELETE FROM matrices WHERE id IN (SELECT m.id FROM " THE_MATRIX ")";
/* clang-format on */

static bool forget(struct database *database, const char *script, struct forgetting *forgetting,
                   struct error *error)
{
    return database_erase(database, script,
                          SQL_VALUES(SQL(":user", forgetting->user_id), SQL(":matrix", forgetting->matrix_id),
                                     SQL(":with_samples", forgetting->with_samples)),
                          &forgetting->deleted, error);
}

bool database_forget_matrix(struct database *database, struct forgetting *forgetting, struct error *error)
{
    return forget(database, for_one, forgetting, error);
}

bool database_forget_user(struct database *database, struct forgetting *forgetting, struct error *error)
{
    char *script = sql_then_delete_history(DELETE_SAMPLES(EVERY_KEY) ";" BLANK_JOBS(EVERY_UPLOAD));
    bool forgotten = script ? forget(database, script, forgetting, error) : fail_for_memory(error);
    sqlite3_free(script);
    return forgotten;
}

bool database_forget_record(struct database *database, const char *table, int64_t user_id, int64_t id,
                            int64_t *deleted, struct error *error)
{
    char script[96];
    snprintf(script, sizeof script, "DELETE FROM %s WHERE id = :id AND user_id = :user", table);
    return database_erase(database, script, SQL_VALUES(SQL(":id", id), SQL(":user", user_id)), deleted,
                          error);
}
