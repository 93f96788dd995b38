#include "client/command/transport/remote_server.h"

#include "client/lib/daemon_client.h"

#include <stdlib.h>
#include <string.h>

/* Closes the stream, which is open_memstream's, and frees its text. */
static json_t *parse_and_close(FILE *stream, char *const *text, const size_t *bytes)
{
    json_t *json = fclose(stream) == 0 ? json_loadb(*text, *bytes, 0, NULL) : NULL;
    free(*text);
    return json;
}

static bool fail_as_refused(long status, const json_t *problem, struct error *error)
{
    const char *detail = json_string_value(json_object_get(problem, "detail"));
    if (status / 100 == 3)
        return FAIL(error, ERROR_SYSTEM, "%s answers with a redirect, which is not followed", server_url());
    if (!detail)
        return FAIL(error, ERROR_SYSTEM, "%s answered %ld, and not as a daemon does", server_url(), status);
    return FAIL(error, status / 100 == 4 ? ERROR_INVALID : ERROR_SYSTEM, "the daemon answered %ld: %s%s",
                status, detail,
                strstr(detail, "a token") || status == 401
                    ? "; spmv takes a token from --token-file or SPMV_TOKEN"
                    : "");
}

bool server_fetch(struct server_exchange *exchange, struct error *error)
{
    char *text = NULL;
    size_t bytes = 0;
    if (!(exchange->refusal = open_memstream(&text, &bytes)))
        return FAIL(error, ERROR_NO_MEMORY, "out of memory for the daemon's answer");
    bool answered = server_exchange(exchange, error);
    json_t *problem = parse_and_close(exchange->refusal, &text, &bytes);
    bool fetched =
        answered && (exchange->status / 100 == 2 || fail_as_refused(exchange->status, problem, error));
    json_decref(problem);
    return fetched;
}

json_t *server_request(struct server_exchange exchange, const json_t *body, struct error *error)
{
    char *question = body ? json_dumps(body, JSON_COMPACT) : NULL, *text = NULL;
    size_t bytes = 0;
    exchange.json = question;
    exchange.bytes_max = DAEMON_REPLY_BYTES_MAX;
    exchange.success = question || !body ? open_memstream(&text, &bytes) : NULL;
    bool fetched = exchange.success
                       ? server_fetch(&exchange, error)
                       : FAIL(error, ERROR_NO_MEMORY, "out of memory for a request to the daemon");
    free(question);
    json_t *answer = exchange.success ? parse_and_close(exchange.success, &text, &bytes) : NULL;
    if (fetched && json_is_object(answer))
        return answer;
    if (fetched)
        error_set(error, ERROR_SYSTEM, "%s does not answer as a daemon does", server_url());
    json_decref(answer);
    return NULL;
}
