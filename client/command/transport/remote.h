/* The command's one way to a daemon: over the socket, or to the server if one is named. */
#ifndef SPMV_CLIENT_COMMAND_TRANSPORT_REMOTE_H
#define SPMV_CLIENT_COMMAND_TRANSPORT_REMOTE_H

#include "client/command/cli/output.h"
#include "client/command/transport/server.h"
#include "client/lib/daemon_client.h"

/* Whether there is a daemon to try, after waiting for one that is starting. A named server always is one. */
bool remote_find(struct daemon_client *client);

/* Its socket or URL. */
const char *remote_address(const struct daemon_client *client);

/* Before going on without a daemon that has failed: warns. If it is a named server, ends the command instead.
 */
void remote_do_without(const struct error *error);

/* As daemon_client_request. A server has longer, since nothing stands in for it. */
json_t *remote_ask(struct daemon_client *client, const char *target, const json_t *body,
                   double timeout_seconds, struct error *error);

/* What is measured here holds only for this kind of machine, so a server of another kind is refused. */
bool remote_check_alike(struct error *error);

/* For what cannot be done without a daemon. */
bool remote_open(struct daemon_client *client, struct error *error);

/* As daemon_client_request, with any method and a long patience. Takes over `body`, which may be NULL. */
json_t *remote_request(struct daemon_client *client, const char *method, const char *target, json_t *body,
                       struct error *error);

struct target {
    char text[3072];
};

/* Adds a query parameter, escaped. False if there is no room. */
bool target_add(struct target *target, const char *name, const char *value);

/* POSTs what can be read from `file`, as it is read, and waits for as long as the daemon takes to check it.
 */
json_t *remote_upload(struct daemon_client *client, const char *target, int file, struct error *error);

/* GETs an answer of any type into `stream`, and counts its bytes. One that is cut short is a failure. */
bool remote_download(struct daemon_client *client, const char *target, FILE *stream, int64_t *bytes,
                     struct error *error);

/* Members of an answer: 0, or an empty text, if it lacks them. Control characters become question marks. */
int64_t member_integer(const json_t *object, const char *name);
double member_number(const json_t *object, const char *name);
struct phrase member_text(const json_t *object, const char *name);

#endif
