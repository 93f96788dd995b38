/* libcurl is loaded on first use: it brings some thirty libraries, which would slow every start of spmv. */
#include "client/command/transport/server_link.h"

#include "client/lib/daemon_socket.h"
#include "kernels/base/numbers.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>
#include <poll.h>
#include <string.h>

enum { CONNECT_SECONDS = 15 };

static struct {
    __typeof__(curl_easy_init) *init;
    __typeof__(curl_easy_cleanup) *cleanup;
    __typeof__(curl_easy_setopt) *set;
    __typeof__(curl_easy_perform) *perform;
    __typeof__(curl_easy_getinfo) *get;
    __typeof__(curl_easy_strerror) *explain;
    __typeof__(curl_easy_send) *send;
    __typeof__(curl_easy_recv) *receive;
    CURL *handle; /* holds the connection */
} curl;

static bool load(struct error *error)
{
    const struct {
        const char *name;
        void *pointer;
    } functions[] = {{"curl_easy_init", &curl.init},   {"curl_easy_cleanup", &curl.cleanup},
                     {"curl_easy_setopt", &curl.set},  {"curl_easy_perform", &curl.perform},
                     {"curl_easy_getinfo", &curl.get}, {"curl_easy_strerror", &curl.explain},
                     {"curl_easy_send", &curl.send},   {"curl_easy_recv", &curl.receive}};
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *address = library ? dlsym(library, functions[i].name) : NULL;
        if (!address)
            return FAIL(error, ERROR_SYSTEM, "a server needs libcurl to be installed: %s", dlerror());
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return true;
}

static bool send_bytes(int socket, const char *data, size_t bytes, double deadline, struct error *error)
{
    for (size_t done = 0; done < bytes;) {
        size_t sent = 0;
        if (!daemon_socket_wait(socket, POLLOUT, deadline, error))
            return false;
        CURLcode code = curl.send(curl.handle, data + done, bytes - done, &sent);
        if (code != CURLE_OK && code != CURLE_AGAIN)
            return FAIL(error, ERROR_SYSTEM, "%s", curl.explain(code));
        done += sent;
    }
    return true;
}

/* TLS may hold bytes that the socket no longer shows, so reading comes before waiting. */
static size_t receive_bytes(int socket, char *data, size_t capacity, double deadline, struct error *error)
{
    size_t bytes = 0;
    while (curl.receive(curl.handle, data, capacity, &bytes) == CURLE_AGAIN)
        if (!daemon_socket_wait(socket, POLLIN, deadline, error))
            return 0;
    if (bytes == 0)
        error_set(error, ERROR_SYSTEM, "it hung up before the end of its answer");
    return bytes;
}

#define SET(option, value) (curl.set(curl.handle, CURLOPT_##option, value) == CURLE_OK)

/* A proxy from the environment would see a token that is meant for loopback in clear. */
static bool set_trust(const struct server *server)
{
    if (server->ca_file)
        curl.set(curl.handle, CURLOPT_CAPATH, NULL); /* not every TLS library has a folder to forget */
    return SET(SSL_VERIFYPEER, 1L) && SET(SSL_VERIFYHOST, 2L) &&
           (!server->ca_file || SET(CAINFO, server->ca_file)) && (!server->loopback || SET(PROXY, ""));
}

bool server_link_open(const struct server *server, struct connection *connection, struct error *error)
{
    static char message[CURL_ERROR_SIZE];
    if (curl.handle)
        curl.cleanup(curl.handle);
    else if (!load(error))
        return false;
    bool ready = (curl.handle = curl.init()) && set_trust(server) && SET(URL, server->url) &&
                 SET(CONNECT_ONLY, 1L) && SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) &&
                 SET(TCP_KEEPALIVE, 1L) && SET(CONNECTTIMEOUT, (long)CONNECT_SECONDS) &&
                 SET(ERRORBUFFER, message);
    CURLcode code = ready ? curl.perform(curl.handle) : CURLE_FAILED_INIT;
    if (code == CURLE_OK)
        code = curl.get(curl.handle, CURLINFO_ACTIVESOCKET, &connection->socket);
    connection->send = send_bytes;
    connection->receive = receive_bytes;
    bool is_unknown = code == CURLE_PEER_FAILED_VERIFICATION && !server->ca_file;
    return code == CURLE_OK || FAIL(error, ERROR_SYSTEM, "%s%s", *message ? message : curl.explain(code),
                                    is_unknown ? "; --ca-file names the certificate to trust" : "");
}
