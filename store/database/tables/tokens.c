#include "store/database/tables/tokens.h"

#include "store/database/sql.h"

#include <string.h>

static bool delete_by(sqlite3 *connection, const char *text, int64_t value, struct error *error)
{
    struct statement delete = sql_prepare(connection, text);
    sql_bind_integer(&delete, ":value", value);
    sql_run(&delete);
    return sql_finish(&delete, error);
}

static bool insert_token(sqlite3 *connection, struct token *token, struct error *error)
{
    struct statement insert = sql_prepare(
        connection, "INSERT INTO tokens (digest, user_id, label, created_at, expires_at, privileged, "
                    "admin_group) VALUES (:digest, :user, :label, :created, :expires, :privileged, :group)");
    if (insert.status == SQLITE_OK)
        insert.status = sqlite3_bind_blob(insert.handle, 1, token->digest, TOKEN_DIGEST_BYTES, SQLITE_STATIC);
    sql_bind_integer(&insert, ":user", token->user);
    sql_bind_text(&insert, ":label", token->label);
    sql_bind_integer(&insert, ":created", token->created_at);
    sql_bind_integer(&insert, ":expires", token->expires_at);
    sql_bind_integer(&insert, ":privileged", token->privileged);
    sql_bind_integer(&insert, ":group", token->admin_group);
    sql_run(&insert);
    token->id = sqlite3_last_insert_rowid(connection);
    return sql_finish(&insert, error);
}

bool database_add_token(struct database *database, struct token *token, struct error *error)
{
    static const char expired[] = "DELETE FROM tokens WHERE expires_at BETWEEN 1 AND :value";
    sqlite3 *connection = database->connection;
    pthread_mutex_lock(&database->turn);
    bool written = sql_begin(connection, error) && delete_by(connection, expired, token->created_at, error) &&
                   insert_token(connection, token, error);
    bool committed = sql_end(connection, written, error);
    pthread_mutex_unlock(&database->turn);
    return committed;
}

bool database_remove_token(struct database *database, int64_t id, struct error *error)
{
    sqlite3 *connection = database->connection;
    pthread_mutex_lock(&database->turn);
    bool written = sql_begin(connection, error) &&
                   delete_by(connection, "DELETE FROM tokens WHERE id = :value", id, error);
    bool committed = sql_end(connection, written, error);
    pthread_mutex_unlock(&database->turn);
    return committed;
}

bool database_load_tokens(struct database *database, bool (*take)(void *context, const struct token *token),
                          void *context, struct error *error)
{
    pthread_mutex_lock(&database->turn);
    struct statement select =
        sql_prepare(database->connection, "SELECT id, user_id, created_at, expires_at, privileged, "
                                          "admin_group, label, digest FROM tokens ORDER BY id");
    while (sql_next(&select)) {
        sqlite3_stmt *row = select.handle;
        struct token token = {
            .id = sqlite3_column_int64(row, 0),
            .user = (uid_t)sqlite3_column_int64(row, 1),
            .created_at = sqlite3_column_int64(row, 2),
            .expires_at = sqlite3_column_int64(row, 3),
            .privileged = sqlite3_column_int(row, 4) != 0,
            .admin_group = (gid_t)sqlite3_column_int64(row, 5),
        };
        sql_column_text(row, 6, token.label, sizeof token.label);
        const void *digest = sqlite3_column_blob(row, 7);
        if (sqlite3_column_bytes(row, 7) != TOKEN_DIGEST_BYTES)
            continue;
        memcpy(token.digest, digest, TOKEN_DIGEST_BYTES);
        if (!take(context, &token))
            select.status = SQLITE_NOMEM;
    }
    bool succeeded = sql_finish(&select, error);
    pthread_mutex_unlock(&database->turn);
    return succeeded;
}
