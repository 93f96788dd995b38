/* Writes that are also steps of a larger one. They run inside the caller's transaction. */
#ifndef SPMV_STORE_DATABASE_TABLES_WRITES_H
#define SPMV_STORE_DATABASE_TABLES_WRITES_H

#include "store/database/sql.h"
#include "store/database/tables/twins.h"

/* What came with an imported twin is under a row of the machines of its own, so that two names for one kind
 * of machine do not share a model. The key is this, for the twin's name, and then the twin's own key. */
#define IMPORTED_MARK "imported: "
#define IMPORTED_PREFIX "('" IMPORTED_MARK "' || :name || ': ')"

/* As database_save_twin. */
bool sql_save_twin(sqlite3 *connection, struct twin_row row, const struct twin *twin, struct error *error);

/* Serves the model that has this stored form, which is added if it is new. With `alone`, the machine's other
 * models go. */
bool sql_serve_model(sqlite3 *connection, int64_t machine_id, const json_t *stored, bool alone,
                     int64_t *version, struct error *error);

/* The row with that key, which is added if it is new. */
bool sql_find_machine(sqlite3 *connection, const char *key, int64_t *machine_id, struct error *error);

/* The script, and then the deletion of every kind of :user's history that is pruned. For sqlite3_free. */
char *sql_then_delete_history(const char *script);

#endif
