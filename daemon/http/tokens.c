#include "daemon/http/tokens.h"

#include "daemon/process/log.h"
#include "daemon/process/users.h"

#include <gnutls/crypto.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

/* A token reads spmv_ID_SECRET. The prefix lets scanners of leaked secrets know one. */
#define PREFIX "spmv_"

enum { SECRET_BYTES = 32, SECRET_DIGITS = 2 * SECRET_BYTES };

struct tokens {
    struct database *database;
    pthread_mutex_t issuing; /* held across a write to the disk, for which checks do not wait */
    pthread_mutex_t turn;    /* guards the rest */
    struct token *all;       /* in the order of their ids */
    size_t count, capacity;
};

static bool has_expired(const struct token *token)
{
    return token->expires_at && token->expires_at <= time(NULL);
}

static bool reserve(struct tokens *tokens)
{
    if (tokens->count < tokens->capacity)
        return true;
    size_t capacity = 2 * tokens->capacity + 16;
    struct token *all = reallocarray(tokens->all, capacity, sizeof *all);
    if (!all)
        return false;
    tokens->all = all;
    tokens->capacity = capacity;
    return true;
}

static bool append(void *context, const struct token *token)
{
    struct tokens *tokens = context;
    pthread_mutex_lock(&tokens->turn);
    bool room = reserve(tokens);
    if (room)
        tokens->all[tokens->count++] = *token;
    pthread_mutex_unlock(&tokens->turn);
    return room;
}

/* Drops the token with this id and all that have expired. Returns how many `user` still has. */
static int sweep(struct tokens *tokens, int64_t id, uid_t user)
{
    pthread_mutex_lock(&tokens->turn);
    size_t kept = 0;
    int owned = 0;
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->all[i].id != id && !has_expired(&tokens->all[i])) {
            owned += tokens->all[i].user == user;
            tokens->all[kept++] = tokens->all[i];
        }
    tokens->count = kept;
    pthread_mutex_unlock(&tokens->turn);
    return owned;
}

struct tokens *tokens_open(struct database *database)
{
    struct tokens *tokens = malloc(sizeof *tokens);
    if (!tokens)
        return NULL;
    *tokens =
        (struct tokens){database, .issuing = PTHREAD_MUTEX_INITIALIZER, .turn = PTHREAD_MUTEX_INITIALIZER};
    struct error cause;
    if (!database_load_tokens(database, append, tokens, &cause))
        log_warning("cannot read the tokens, so they will be refused: %s", cause.message);
    return tokens;
}

void tokens_close(struct tokens *tokens)
{
    if (!tokens)
        return;
    free(tokens->all);
    free(tokens);
}

/* The secret is random, so it needs neither a salt nor a slow hash. */
static bool digest_of(const char *secret, unsigned char digest[TOKEN_DIGEST_BYTES])
{
    return gnutls_hash_fast(GNUTLS_DIG_SHA256, secret, SECRET_DIGITS, digest) == 0;
}

bool tokens_issue(struct tokens *tokens, struct token *token, char text[TOKEN_TEXT_BYTES],
                  struct error *error)
{
    unsigned char random[SECRET_BYTES];
    char secret[SECRET_DIGITS + 1];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return FAIL(error, ERROR_SYSTEM, "cannot draw a secret: %m");
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(secret + 2 * i, 3, "%02x", random[i]);
    if (!digest_of(secret, token->digest))
        return FAIL(error, ERROR_SYSTEM, "cannot compute SHA-256");

    pthread_mutex_lock(&tokens->issuing);
    bool issued = (sweep(tokens, 0, token->user) < TOKENS_PER_USER ||
                   FAIL(error, ERROR_INVALID, "a user may have %d tokens; 'spmv token revoke' makes room",
                        TOKENS_PER_USER)) &&
                  database_add_token(tokens->database, token, error) &&
                  (append(tokens, token) || FAIL(error, ERROR_NO_MEMORY, "out of memory"));
    pthread_mutex_unlock(&tokens->issuing);
    if (issued)
        snprintf(text, TOKEN_TEXT_BYTES, PREFIX "%" PRId64 "_%s", token->id, secret);
    return issued;
}

bool tokens_from(struct tokens *tokens, int64_t id, struct token *token)
{
    pthread_mutex_lock(&tokens->turn);
    size_t low = 0;
    for (size_t high = tokens->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (tokens->all[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    while (low < tokens->count && has_expired(&tokens->all[low]))
        low++;
    bool found = low < tokens->count;
    if (found)
        *token = tokens->all[low];
    pthread_mutex_unlock(&tokens->turn);
    return found;
}

/* The id is no secret, so only the comparison of digests has to take constant time. */
bool tokens_check(struct tokens *tokens, const char *text, struct token *token)
{
    if (strncmp(text, PREFIX, strlen(PREFIX)) != 0)
        return false;
    text += strlen(PREFIX);
    char *end = NULL;
    int64_t id = strtoll(text, &end, 10);
    unsigned char digest[TOKEN_DIGEST_BYTES];
    return *text >= '1' && *text <= '9' && *end == '_' && strlen(end + 1) == SECRET_DIGITS &&
           digest_of(end + 1, digest) && tokens_from(tokens, id, token) && token->id == id &&
           gnutls_memcmp(digest, token->digest, sizeof digest) == 0;
}

/* No secret is known to have a digest of zeros. */
static void disable(struct tokens *tokens, int64_t id)
{
    pthread_mutex_lock(&tokens->turn);
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->all[i].id == id)
            memset(tokens->all[i].digest, 0, TOKEN_DIGEST_BYTES);
    pthread_mutex_unlock(&tokens->turn);
}

bool tokens_revoke(struct tokens *tokens, int64_t id, struct error *error)
{
    disable(tokens, id);
    if (!database_remove_token(tokens->database, id, error))
        return false;
    sweep(tokens, id, 0);
    return true;
}

bool token_may_administer(const struct token *token, gid_t admin_group)
{
    return token->privileged && (user_always_administers(token->user) ||
                                 (admin_group != NO_GROUP && token->admin_group == admin_group));
}

bool token_administers(const struct token *token, gid_t admin_group)
{
    return token_may_administer(token, admin_group) &&
           (user_always_administers(token->user) || user_is_in_group(token->user, admin_group));
}
