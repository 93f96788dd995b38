#include "store/database/tables/tokens.h"

#include "store/database/sql.h"

#include <string.h>

bool database_add_token(struct database *database, struct token *token, struct error *error)
{
    static const char script[] =
        "DELETE FROM tokens WHERE expires_at BETWEEN 1 AND :created;"
        "INSERT INTO tokens (digest, user_id, label, created_at, expires_at, privileged, admin_group) "
        "VALUES (:digest, :user, :label, :created, :expires, :privileged, :group)";
    const struct sql_value *values = SQL_VALUES(
        sql_blob(":digest", token->digest, TOKEN_DIGEST_BYTES), SQL(":user", token->user),
        SQL(":label", token->label), SQL(":created", token->created_at), SQL(":expires", token->expires_at),
        SQL(":privileged", token->privileged), SQL(":group", token->admin_group));
    struct sql_effect effect;
    bool added = database_change(database, script, values, &effect, error);
    token->id = effect.id;
    return added;
}

bool database_remove_token(struct database *database, int64_t id, struct error *error)
{
    return database_change(database, "DELETE FROM tokens WHERE id = :id", SQL_VALUES(SQL(":id", id)), NULL,
                           error);
}

bool database_load_tokens(struct database *database, bool (*take)(void *context, const struct token *token),
                          void *context, struct error *error)
{
    struct statement select = database_query(database,
                                             "SELECT id, user_id, created_at, expires_at, privileged, "
                                             "admin_group, label, digest FROM tokens ORDER BY id",
                                             NULL);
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
    return sql_finish(&select, error);
}
