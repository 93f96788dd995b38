/* The tokens that have been issued. Of each secret, only a digest is kept. */
#ifndef SPMV_STORE_DATABASE_TABLES_TOKENS_H
#define SPMV_STORE_DATABASE_TABLES_TOKENS_H

#include "store/database/database.h"

#include <sys/types.h>

enum { TOKEN_DIGEST_BYTES = 32, TOKEN_LABEL_BYTES = 81 };

struct token {
    int64_t id;
    uid_t user;
    unsigned char digest[TOKEN_DIGEST_BYTES]; /* SHA-256 */
    char label[TOKEN_LABEL_BYTES];
    int64_t created_at, expires_at; /* Unix time; 0 for never */
    bool privileged;                /* made by an administrator, who let it share that */
    gid_t admin_group;              /* the administrators' group at that time */
};

/* Sets token->id, and forgets the tokens that had expired when this one was created. */
bool database_add_token(struct database *database, struct token *token, struct error *error);

bool database_remove_token(struct database *database, int64_t id, struct error *error);

/* Passes each to `take` in the order of their ids. That returns false if it runs out of memory. */
bool database_load_tokens(struct database *database, bool (*take)(void *context, const struct token *token),
                          void *context, struct error *error);

#endif
