/* libcurl is loaded on first use: it brings some thirty libraries, which would slow every start of spmv. */
#include "client/command/transport/server_link.h"

#include "kernels/base/numbers.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CONNECT_SECONDS = 15, REFUSAL_BYTES_MAX = 1 << 16, TARGET_BYTES_MAX = 4096 };

static struct {
    __typeof__(curl_easy_init) *init;
    __typeof__(curl_easy_reset) *reset;
    __typeof__(curl_easy_setopt) *set;
    __typeof__(curl_easy_perform) *perform;
    __typeof__(curl_easy_getinfo) *get;
    __typeof__(curl_easy_strerror) *explain;
    __typeof__(curl_slist_append) *append;
    __typeof__(curl_slist_free_all) *free_list;
    CURL *handle; /* lasts, and its connection with it */
} curl;

static bool load(struct error *error)
{
    const struct {
        const char *name;
        void *pointer;
    } functions[] = {{"curl_easy_init", &curl.init},      {"curl_easy_reset", &curl.reset},
                     {"curl_easy_setopt", &curl.set},     {"curl_easy_perform", &curl.perform},
                     {"curl_easy_getinfo", &curl.get},    {"curl_easy_strerror", &curl.explain},
                     {"curl_slist_append", &curl.append}, {"curl_slist_free_all", &curl.free_list}};
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *address = library ? dlsym(library, functions[i].name) : NULL;
        if (!address)
            return FAIL(error, ERROR_SYSTEM, "a server needs libcurl to be installed: %s", dlerror());
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return (curl.handle = curl.init()) || FAIL(error, ERROR_SYSTEM, "libcurl does not start");
}

struct transfer {
    struct server_exchange *exchange;
    struct error fault; /* of ours, which libcurl would only call a failed callback */
    char message[CURL_ERROR_SIZE];
};

static size_t take_answer(const char *data, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    struct server_exchange *exchange = transfer->exchange;
    size_t bytes = size * count;
    curl.get(curl.handle, CURLINFO_RESPONSE_CODE, &exchange->status);
    bool success = exchange->status / 100 == 2;
    exchange->bytes += (int64_t)bytes;
    if (exchange->bytes > (success ? exchange->bytes_max : REFUSAL_BYTES_MAX))
        error_set(&transfer->fault, ERROR_SYSTEM, "the server's answer is too long to be a daemon's");
    else if (fwrite(data, 1, bytes, success ? exchange->success : exchange->refusal) != bytes)
        error_set(&transfer->fault, ERROR_SYSTEM, "cannot write the answer: %m");
    return *transfer->fault.message ? 0 : bytes;
}

static size_t give_file(char *data, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    ssize_t bytes = TEMP_FAILURE_RETRY(read(*transfer->exchange->file, data, size * count));
    if (bytes >= 0)
        return (size_t)bytes;
    error_set(&transfer->fault, ERROR_SYSTEM, "%m");
    return CURL_READFUNC_ABORT;
}

/* NULL for lack of memory. */
static struct curl_slist *headers_for(const struct server *server, const struct server_exchange *exchange)
{
    char authorization[sizeof "Authorization: Bearer " + SERVER_TOKEN_BYTES];
    snprintf(authorization, sizeof authorization, "Authorization: Bearer %s", server->token);
    const char *lines[] = {
        exchange->file ? "Content-Type: application/octet-stream" : "Content-Type: application/json",
        exchange->file ? "Expect: 100-continue" : "Expect:",
        exchange->file ? "Transfer-Encoding: chunked" : NULL, *server->token ? authorization : NULL};
    struct curl_slist *list = NULL;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct curl_slist *longer = lines[i] ? curl.append(list, lines[i]) : list;
        if (!longer) {
            curl.free_list(list);
            return NULL;
        }
        list = longer;
    }
    return list;
}

#define SET(option, value) (curl.set(curl.handle, CURLOPT_##option, value) == CURLE_OK)

/* A proxy from the environment would see a token that is meant for loopback in clear. */
static bool set_trust(const struct server *server)
{
    if (server->ca_file)
        curl.set(curl.handle, CURLOPT_CAPATH, NULL); /* not every TLS library has a folder to forget */
    return SET(SSL_VERIFYPEER, 1L) && SET(SSL_VERIFYHOST, 2L) && SET(FOLLOWLOCATION, 0L) &&
           (!server->ca_file || SET(CAINFO, server->ca_file)) && (!server->loopback || SET(PROXY, ""));
}

static bool set_request(struct transfer *transfer, const char *url, struct curl_slist *headers)
{
    const struct server_exchange *exchange = transfer->exchange;
    bool has_body = strcmp(exchange->method, "GET") != 0;
    return SET(URL, url) && SET(PATH_AS_IS, 1L) && SET(CUSTOMREQUEST, exchange->method) &&
           SET(HTTPHEADER, headers) && SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) &&
           SET(TCP_KEEPALIVE, 1L) && SET(CONNECTTIMEOUT, (long)CONNECT_SECONDS) &&
           SET(TIMEOUT_MS, (long)(1000 * exchange->seconds)) && SET(ERRORBUFFER, transfer->message) &&
           SET(WRITEFUNCTION, take_answer) && SET(WRITEDATA, transfer) &&
           (exchange->file ? SET(POST, 1L) && SET(READFUNCTION, give_file) && SET(READDATA, transfer) &&
                                 SET(EXPECT_100_TIMEOUT_MS, 1000L * CONNECT_SECONDS)
                           : !has_body || SET(POSTFIELDS, exchange->json ? exchange->json : ""));
}

static bool fail_for(CURLcode code, const struct server *server, const struct transfer *transfer,
                     struct error *error)
{
    if (*transfer->fault.message)
        return FAIL(error, transfer->fault.code, "%s", transfer->fault.message);
    bool cut_off = transfer->exchange->file &&
                   (code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING);
    const char *hint = code == CURLE_PEER_FAILED_VERIFICATION && !server->ca_file
                           ? "; --ca-file names the certificate to trust"
                       : cut_off ? "; the file may be over the daemon's limit on uploads"
                                 : "";
    return FAIL(error, ERROR_SYSTEM, "no answer from %s: %s%s", server->url,
                *transfer->message ? transfer->message : curl.explain(code), hint);
}

bool server_link_exchange(const struct server *server, struct server_exchange *exchange, struct error *error)
{
    if (!curl.handle && !load(error))
        return false;
    char url[SERVER_URL_BYTES + TARGET_BYTES_MAX];
    snprintf(url, sizeof url, "%s%s", server->url, exchange->target);
    struct transfer transfer = {.exchange = exchange};
    struct curl_slist *headers = headers_for(server, exchange);
    CURLcode code = headers && set_trust(server) && set_request(&transfer, url, headers)
                        ? curl.perform(curl.handle)
                        : CURLE_FAILED_INIT;
    curl.get(curl.handle, CURLINFO_RESPONSE_CODE, &exchange->status);
    curl.reset(curl.handle);
    curl.free_list(headers);
    return code == CURLE_OK || fail_for(code, server, &transfer, error);
}
