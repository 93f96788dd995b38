/* The command's one way to a daemon: on this host's socket, or at the server if one is named.
 *
 * Both get the same HTTP, which is ours, and differ only in how the bytes travel. libcurl cannot carry all of
 * it, since it is optional and loading it would slow every `spmv advise`. GnuTLS cannot take libcurl's place,
 * since it is slow to load as well, and knows no proxies. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_REMOTE_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_REMOTE_H

#include "client/command/cli/output.h"
#include "client/command/transport/server.h"

#include <sys/types.h>

/* Whether there is a daemon to try, after waiting for one that is starting. A named server always is one. */
bool remote_find(void);

/* The same with an error, for finding out before long work. A request needs neither. */
bool remote_require(struct error *error);

/* The server's URL, or the socket that last answered or was first looked for. Empty with SPMV_SOCKET=none. */
const char *remote_address(void);

/* Of the socket that last answered. */
uid_t remote_owner(void);

/* Before going on without a daemon that has failed: warns. If it is a named server, ends the command instead.
 */
void remote_do_without(const struct error *error);

/* What is measured here holds only for this kind of machine, so a server of another kind is refused. */
bool remote_check_alike(struct error *error);

struct remote_call {
    const char *method, *target;
    json_t *body;      /* taken over; may be NULL */
    const int *upload; /* or else a descriptor, sent as it is read; may be NULL too */
    FILE *download;    /* takes an answer of any type; NULL for JSON */
    /* Without an upload or a download. 0 is a long time, and so is any for a server, for which nothing stands
     * in. */
    double patience_seconds;
};

/* The object that is answered, or for a download the number of its bytes. Otherwise NULL, and for a refusal
 * the daemon's own error. */
json_t *remote_call(struct remote_call call, struct error *error);

static inline json_t *remote_request(const char *method, const char *target, json_t *body,
                                     struct error *error)
{
    return remote_call((struct remote_call){method, target, .body = body}, error);
}

/* POSTs `body`, or GETs if that is NULL. */
static inline json_t *remote_ask(const char *target, json_t *body, double patience_seconds,
                                 struct error *error)
{
    return remote_call(
        (struct remote_call){body ? "POST" : "GET", target, body, .patience_seconds = patience_seconds},
        error);
}

/* POSTs a file, or standard input for "-". An error starts with its name. */
json_t *remote_upload(const char *target, const char *path, struct error *error);

/* A file_printer, whose context is a struct download. */
struct download {
    const char *target;
    int64_t *bytes; /* takes their number; may be NULL */
};

bool remote_download(FILE *stream, const void *context, struct error *error);

struct target {
    char text[3072];
};

/* Add a query parameter, escaped, unless it is NULL or 0. False if there is no room. */
bool target_add(struct target *target, const char *name, const char *value);
bool target_add_count(struct target *target, const char *name, int64_t count);

/* Members of an answer: 0, or an empty text, if it lacks them. Control characters become question marks. */
int64_t member_integer(const json_t *object, const char *name);
double member_number(const json_t *object, const char *name);
bool member_holds(const json_t *object, const char *name);
struct phrase member_text(const json_t *object, const char *name);
struct phrase member_count(const json_t *object, const char *name); /* 1,234 */
struct phrase member_percent(const json_t *object, const char *name,
                             int decimals); /* of a share; "-" for none */

#endif
