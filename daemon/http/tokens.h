/* The tokens in force. All are held in memory, so that checking one never waits for the disk. */
#ifndef SPMV_DAEMON_HTTP_TOKENS_H
#define SPMV_DAEMON_HTTP_TOKENS_H

#include "daemon/config/settings.h"
#include "store/database/tables/tokens.h"

enum { TOKEN_TEXT_BYTES = 96, TOKENS_PER_USER = 64 };

/* NULL if memory ran out. */
struct tokens *tokens_open(struct database *database);

/* Accepts NULL. */
void tokens_close(struct tokens *tokens);

/* Completes `token` with an id and a digest, and writes the one copy of its text. ERROR_INVALID means that
 * the user has too many. */
bool tokens_issue(struct tokens *tokens, struct token *token, char text[TOKEN_TEXT_BYTES],
                  struct error *error);

/* The token that has this text, unless it has expired. */
bool tokens_check(struct tokens *tokens, const char *text, struct token *token);

/* The first that has not expired among those with at least this id. */
bool tokens_from(struct tokens *tokens, int64_t id, struct token *token);

/* The token is refused from now on, even if this fails. It would then be back after a restart, so it stays
 * listed, to be revoked again. */
bool tokens_revoke(struct tokens *tokens, int64_t id, struct error *error);

/* Whether it has an administrator's rights, provided that its user is still one. */
bool token_may_administer(const struct token *token, gid_t admin_group);

/* Whether it has them at present. May wait for a directory server. */
bool token_administers(const struct token *token, gid_t admin_group);

#endif
