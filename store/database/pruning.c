#include "store/database/pruning.h"

#include "kernels/base/numbers.h"
#include "store/database/tables/key.h"
#include "store/database/tables/writes.h"

#include <stdlib.h>

enum { ROWS_AT_ONCE = 500 };

#define NO_USER "-1"

/* All are SQL. Decisions come before the matrices that would take them along uncounted. */
static const struct kind {
    const char *table, *user, *time;
    const char *row_bytes; /* roughly, with its indexes; it only decides who is the largest */
    const char *unit;      /* rows that agree in this go together */
} kinds[] = {
    {"decisions", "user_id", "last_seen", "900", "rowid"},
    {"matrices", "user_id", "last_seen", "2000", "rowid"},
    {"measurements", "user_id", "measured_at", "220", KEY_COLUMNS},
    {"observations", "user_id", "stored_at", "bytes", "rowid"},
    {"partitions", "user_id", "stored_at", "400 + length(packed)", "rowid"},
    /* These have a retention of their own. Counted in milliseconds, they never seem old here. */
    {"load_samples", NO_USER, "time_ms", "64 + length(load_percent) + length(frequency_mhz) + length(nodes)",
     "rowid"},
};

/* One kind of one user's history. */
struct account {
    const struct kind *kind;
    int64_t user_id, rows, oldest;
    double row_bytes;
};

struct accounts {
    struct account *all;
    int count;
};

static bool read_accounts(sqlite3 *connection, struct accounts *accounts, struct error *error)
{
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        struct statement select =
            sql_compose(connection, "SELECT %s, count(*), min(%s), avg(%s) FROM %s GROUP BY 1", kind->user,
                        kind->time, kind->row_bytes, kind->table);
        while (sql_next(&select)) {
            struct account *all = reallocarray(accounts->all, accounts->count + 1, sizeof *all);
            if (!all) {
                select.status = SQLITE_NOMEM;
                break;
            }
            sqlite3_stmt *row = select.handle;
            all[accounts->count++] =
                (struct account){kind, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                 sqlite3_column_int64(row, 2), sqlite3_column_double(row, 3)};
            accounts->all = all;
        }
        if (!sql_finish(&select, error))
            return false;
    }
    return true;
}

struct cut {
    const struct account *account;
    int64_t before, most_rows, rows;
};

static bool delete_oldest(sqlite3 *connection, void *context, struct error *error)
{
    struct cut *cut = context;
    const struct kind *kind = cut->account->kind;
    struct statement delete =
        sql_compose(connection,
                    "DELETE FROM %s WHERE (%s) IN (SELECT %s FROM %s WHERE %s = :user AND %s < :before ORDER "
                    "BY %s, rowid LIMIT :rows)",
                    kind->table, kind->unit, kind->unit, kind->table, kind->user, kind->time, kind->time);
    sql_run(&delete, SQL_VALUES(SQL(":user", cut->account->user_id), SQL(":before", cut->before),
                                SQL(":rows", cut->most_rows)));
    cut->rows = sqlite3_changes(connection);
    return sql_finish(&delete, error) && sql_execute(connection, "PRAGMA incremental_vacuum", error);
}

static bool measure(struct database *database, struct pruning *pruning, struct error *error)
{
    static const char text[] = "SELECT (page_count - freelist_count) * page_size "
                               "FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    return sql_integer(database_query(database, text, NULL), &pruning->bytes, error);
}

static bool is_stopping(const struct pruning *pruning)
{
    return pruning->stopping && *pruning->stopping;
}

static bool prune_by_age(struct database *database, struct account *account, struct pruning *pruning,
                         struct error *error)
{
    struct cut cut = {account, pruning->before, ROWS_AT_ONCE, ROWS_AT_ONCE};
    while (account->oldest < pruning->before && cut.rows >= ROWS_AT_ONCE && !is_stopping(pruning)) {
        if (!database_write(database, delete_oldest, &cut, error))
            return false;
        account->rows -= cut.rows;
        pruning->deleted += cut.rows;
    }
    return true;
}

/* NULL if none is above the floor. */
static struct account *find_largest(const struct accounts *accounts)
{
    struct account *largest = NULL;
    double most_bytes = PRUNING_FLOOR_BYTES;
    for (int i = 0; i < accounts->count; i++) {
        struct account *account = &accounts->all[i];
        double bytes = (double)account->rows * account->row_bytes;
        if (account->rows > 1 && bytes > most_bytes) {
            largest = account;
            most_bytes = bytes;
        }
    }
    return largest;
}

static bool prune_by_size(struct database *database, const struct accounts *accounts, struct pruning *pruning,
                          struct error *error)
{
    enum { SHARE_AT_ONCE = 16 };
    int64_t target_bytes = pruning->most_bytes / 10 * 9;
    while (pruning->bytes > target_bytes && !is_stopping(pruning)) {
        struct account *account = find_largest(accounts);
        if (!account)
            break;
        struct cut cut = {account, INT64_MAX, min64(ROWS_AT_ONCE, account->rows / SHARE_AT_ONCE + 1), 0};
        if (!database_write(database, delete_oldest, &cut, error) || !measure(database, pruning, error))
            return false;
        account->rows = cut.rows ? account->rows - cut.rows : 0;
        pruning->deleted += cut.rows;
    }
    return true;
}

static bool prune_accounts(struct database *database, struct pruning *pruning, struct error *error)
{
    struct accounts accounts = {0};
    sqlite3 *connection = database_begin_read(database, error);
    bool pruned =
        connection && database_end_read(database, connection, read_accounts(connection, &accounts, error));
    for (int i = 0; pruned && i < accounts.count; i++)
        pruned = prune_by_age(database, &accounts.all[i], pruning, error);
    pruned = pruned && measure(database, pruning, error) &&
             (pruning->bytes <= pruning->most_bytes || prune_by_size(database, &accounts, pruning, error));
    free(accounts.all);
    return pruned;
}

/* The file shrinks only when the log is folded into it. A long reader would hold that up, and with it all
 * writes, so it is not waited for. */
static bool give_back_space(struct database *database, struct error *error)
{
    pthread_mutex_lock(&database->turn);
    sqlite3 *connection = database->connection;
    bool given = sql_execute(connection, "PRAGMA incremental_vacuum", error);
    sqlite3_busy_timeout(connection, CHECKPOINT_TIMEOUT_MILLISECONDS);
    given = given && sql_execute(connection, "PRAGMA wal_checkpoint(TRUNCATE)", error);
    sqlite3_busy_timeout(connection, BUSY_TIMEOUT_MILLISECONDS);
    pthread_mutex_unlock(&database->turn);
    return given;
}

bool database_prune(struct database *database, struct pruning *pruning, struct error *error)
{
    enum { FREE_PAGES_KEPT = 64 };
    static const char count_free[] =
        "SELECT freelist_count FROM pragma_freelist_count, pragma_auto_vacuum WHERE auto_vacuum";
    int64_t free_pages = 0; /* left by other deletions */
    pruning->deleted = 0;
    if (!measure(database, pruning, error) ||
        !sql_integer(database_query(database, count_free, NULL), &free_pages, error))
        return false;
    if ((pruning->before || pruning->bytes > pruning->most_bytes) &&
        !prune_accounts(database, pruning, error))
        return false;
    return (pruning->deleted == 0 && free_pages <= FREE_PAGES_KEPT) || give_back_space(database, error);
}

char *sql_then_delete_history(const char *script)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, script);
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        sqlite3_str_appendf(text, "; DELETE FROM %s WHERE %s = :user", kind->table, kind->user);
    return sqlite3_str_finish(text);
}
