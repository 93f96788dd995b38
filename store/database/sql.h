/* The little that the queries share. Values reach SQL only as bound parameters. */
#ifndef SPMV_STORE_DATABASE_SQL_H
#define SPMV_STORE_DATABASE_SQL_H

#include "store/database/health.h"

#include <jansson.h>
#include <limits.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdint.h>

enum { BUSY_TIMEOUT_MILLISECONDS = 2000, CHECKPOINT_TIMEOUT_MILLISECONDS = 50 };

struct connections {
    sqlite3 *writer, *reader, *browser;
};

enum database_link {
    LINK_LIVE,
    LINK_WAITING, /* the connections only read, until the file can be opened for writing */
    LINK_SHUT,    /* they only read, until a restart */
};

/* One connection for all writes and checkpoints, which avoids the race between a writer and a checkpoint in
 * the write-ahead log of SQLite before 3.51.3. Advice reads through another, so that it need not wait while a
 * write reaches the disk. */
struct database {
    sqlite3 *_Atomic connection;
    pthread_mutex_t turn;

    sqlite3 *_Atomic reader;
    sqlite3_stmt *recall; /* the reader's one query, prepared on first use */
    pthread_mutex_t reader_turn;

    /* For long reads. NULL without a write-ahead log, since a writer would then time out behind it. */
    sqlite3 *_Atomic browser;
    pthread_mutex_t browser_turn;

    pthread_mutex_t queue_lock;
    pthread_cond_t queue_done;
    struct queued_write *queue, **queue_end;
    bool committing;

    char path[PATH_MAX];
    struct health health;
    _Atomic enum database_link link;
    _Atomic bool incomplete;   /* empty tables stand in for some or all of the file's */
    struct connections former; /* from before writing resumed */
    char *machine_key;         /* as claimed */
    int64_t machine_id;
};

/* For a read that empty stand-ins would make a lie. */
bool sql_check_complete(struct database *database, struct error *error);

/* Of the file whose name is `path` and `suffix`, such as "-wal"; 0 if there is none. */
int64_t sql_file_bytes(const char *path, const char *suffix);

/* A check that ran out of memory, was interrupted or met a lock says nothing about the file. */
enum soundness { SQL_WHOLE, SQL_DAMAGED, SQL_UNCHECKED };

/* Reads every page of the table, or with NULL of the file. */
enum soundness sql_check(sqlite3 *connection, const char *table);

/* What a parameter such as ":user" stands for. Lists of these are made by SQL_VALUES. Each parameter of a
 * statement must be in its list, which may have more. */
struct sql_value {
    const char *name;
    enum { SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_BLOB, SQL_JSON } type;
    union {
        int64_t integer; /* or a blob's bytes */
        double real;
    };
    const void *data; /* borrowed while the statement runs */
};

struct sql_value sql_whole(const char *name, int64_t value);
struct sql_value sql_real(const char *name, double value);
struct sql_value sql_text(const char *name, const char *value); /* may be NULL */
struct sql_value sql_blob(const char *name, const void *data, size_t bytes);
struct sql_value sql_json(const char *name, const json_t *value); /* NULL fails, as a lack of memory */

/* clang-format off */
#define SQL(name, value)                                                                                     \
    _Generic((value), char *: sql_text, const char *: sql_text, json_t *: sql_json,                          \
             const json_t *: sql_json, double: sql_real, float: sql_real, default: sql_whole)(name, value)
/* clang-format on */
#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__, {0}})

/* For a list of columns that are named as the members of the JSON in :record. */
#define SQL_COLUMN(name) ", " #name
#define SQL_MEMBER(name) ", json_extract(:record, '$." #name "')"

/* Statements on the connection that it is given, which must not begin or end a transaction. */
typedef bool sql_work(sqlite3 *connection, void *context, struct error *error);

/* All of `work` or none, and on the disk if this is true. Writes that wait together share one sync, so `work`
 * may run on another caller's thread. */
bool database_write(struct database *database, sql_work *work, void *context, struct error *error);

struct sql_effect {
    int64_t rows; /* changed */
    int64_t id;   /* of the last that was inserted */
};

/* A write that is one sql_change. `effect` may be NULL. */
bool database_change(struct database *database, const char *script, const struct sql_value *values,
                     struct sql_effect *effect, struct error *error);

/* One that deletes at a user's wish, after which the file and its log hold no copy of what has gone. It waits
 * for long reads. If only that wiping fails, the rows are deleted all the same. */
bool database_erase(struct database *database, const char *script, const struct sql_value *values,
                    int64_t *rows, struct error *error);

/* A connection that sees one state of the file, and holds up neither advice nor writes; or NULL. Such reads
 * take turns. Their end passes `succeeded` on. */
sqlite3 *database_begin_read(struct database *database, struct error *error);
bool database_end_read(struct database *database, sqlite3 *connection, bool succeeded);

/* Empties the writer's cache, after something large has passed through it. */
void database_release_memory(struct database *database);

/* Reports the connection's latest error, with the file's name, and returns false. A fault of the file or its
 * disk also shows in database_condition. */
bool sql_fail(sqlite3 *connection, struct error *error);

bool sql_execute(sqlite3 *connection, const char *statements, struct error *error);

/* Runs the statements of a script, which have no rows, up to the first that fails. */
bool sql_change(sqlite3 *connection, const char *script, const struct sql_value *values, struct error *error);

/* A statement remembers its first failure and then does nothing, so only sql_finish needs checking. */
struct statement {
    sqlite3 *connection;
    sqlite3_stmt *handle;
    int status;
    pthread_mutex_t *turn; /* held until it is finished, or NULL */
};

struct statement sql_prepare(sqlite3 *connection, const char *text);

/* For names of tables and columns, which cannot be bound. The format is sqlite3_mprintf's. */
struct statement sql_compose(sqlite3 *connection, const char *format, ...);

/* Here and below, `values` may be NULL if there are no parameters. */
void sql_bind(struct statement *statement, const struct sql_value *values);

/* Prepares and binds. */
struct statement sql_query(sqlite3 *connection, const char *text, const struct sql_value *values);

/* A short one, for which writes wait. */
struct statement database_query(struct database *database, const char *text, const struct sql_value *values);

/* A new reference, or NULL if the column is not JSON. */
json_t *sql_column_json(sqlite3_stmt *row, int column);

/* For a column that is NOT NULL. NULL, and the statement fails, for lack of memory. */
const char *sql_column_string(struct statement *statement, int column);

/* Cut short if it does not fit. */
void sql_column_text(sqlite3_stmt *row, int column, char *text, size_t capacity);

/* Finishes a query with the first value of its first row, or 0 if there is none. */
bool sql_integer(struct statement select, int64_t *value, struct error *error);

/* True if there is another row to read from statement->handle. */
bool sql_next(struct statement *statement);

/* Runs a statement that has no rows with these values, and makes it ready for others. */
void sql_run(struct statement *statement, const struct sql_value *values);

bool sql_finish(struct statement *statement, struct error *error);

/* For statements that are run by turns, up to the first failure. */
bool sql_finish_all(struct statement *statements, int count, struct error *error);

/* Like sql_finish, for a statement that is kept for another use. */
bool sql_put_back(struct statement *statement, struct error *error);

/* A write transaction. sql_end commits it if `succeeded`, and returns whether it was committed. */
bool sql_begin(sqlite3 *connection, struct error *error);
bool sql_end(sqlite3 *connection, bool succeeded, struct error *error);

#endif
