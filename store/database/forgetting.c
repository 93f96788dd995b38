#include "store/database/forgetting.h"

#include "kernels/base/numbers.h"
#include "store/database/tables/writes.h"

/* clang-format off */
/* One file has a row for each value type that it was read in. */
#define THE_MATRIX                                                                                           \
    "matrices m JOIN matrices named USING (user_id, rows, cols, nnz) WHERE m.user_id = :user AND "           \
    "named.id = :matrix AND (m.id = named.id OR m.value_type != named.value_type AND m.name = named.name)"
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

static const char *const for_one[] = {
    DELETE_SAMPLES(ITS_KEY),
    BLANK_JOBS(ITS_UPLOAD),
    "DELETE FROM partitions WHERE user_id = :user AND "
        IS_IT("partitions.name", "partitions.rows", "partitions.cols", "partitions.nnz"),
    "DELETE FROM measurements WHERE user_id = :user AND (fingerprint, value_type) IN (" ITS_KEY ")",
    "DELETE FROM matrices WHERE id IN (SELECT m.id FROM " THE_MATRIX ")",
    NULL,
};

static const char *const for_all[] = {DELETE_SAMPLES(EVERY_KEY), BLANK_JOBS(EVERY_UPLOAD), NULL};
/* clang-format on */

static bool run_each(sqlite3 *connection, const char *const *texts, struct forgetting *forgetting,
                     struct error *error)
{
    const struct {
        const char *name;
        int64_t value;
    } parameters[] = {{":user", forgetting->user_id},
                      {":matrix", forgetting->matrix_id},
                      {":with_samples", forgetting->with_samples}};
    unsigned before = sqlite3_total_changes(connection);
    for (; *texts; texts++) {
        struct statement statement = sql_prepare(connection, *texts);
        for (size_t i = 0; i < COUNT_OF(parameters); i++)
            if (sqlite3_bind_parameter_index(statement.handle, parameters[i].name))
                sql_bind_integer(&statement, parameters[i].name, parameters[i].value);
        sql_run(&statement);
        if (!sql_finish(&statement, error))
            return false;
    }
    forgetting->deleted = sqlite3_total_changes(connection) - before;
    return true;
}

static bool forget_one(sqlite3 *connection, void *context, struct error *error)
{
    return run_each(connection, for_one, context, error);
}

static bool forget_all(sqlite3 *connection, void *context, struct error *error)
{
    struct forgetting *forgetting = context;
    return run_each(connection, for_all, forgetting, error) &&
           sql_delete_history(connection, forgetting->user_id, &forgetting->deleted, error);
}

bool database_forget_matrix(struct database *database, struct forgetting *forgetting, struct error *error)
{
    return database_erase(database, forget_one, forgetting, error);
}

bool database_forget_user(struct database *database, struct forgetting *forgetting, struct error *error)
{
    return database_erase(database, forget_all, forgetting, error);
}
