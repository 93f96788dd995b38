#include "client/command/transport/server_link.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-._" DIGITS

static struct server chosen;

static bool is_loopback(const char *host, size_t length)
{
    char text[SERVER_URL_BYTES];
    int brackets = *host == '[';
    snprintf(text, sizeof text, "%.*s", (int)length - 2 * brackets, host + brackets);
    struct in6_addr six;
    struct in_addr four;
    if (brackets)
        return inet_pton(AF_INET6, text, &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
    return strcasecmp(text, "localhost") == 0 ||
           (inet_pton(AF_INET, text, &four) == 1 && ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

/* 0 if there is none. */
static size_t host_length(const char *host)
{
    if (*host != '[')
        return strspn(host, NAME_CHARACTERS);
    size_t inside = strspn(host + 1, DIGITS "abcdefABCDEF:.");
    return inside > 0 && host[1 + inside] == ']' ? inside + 2 : 0;
}

/* So narrow a grammar that libcurl cannot find another host in it. A URL that is refused is not repeated, as
 * it may hold a secret. */
static bool parse_url(const char *url, struct server *server, struct error *error)
{
    bool secure = strncasecmp(url, "https://", strlen("https://")) == 0;
    bool plain = strncasecmp(url, "http://", strlen("http://")) == 0;
    const char *host = secure || plain ? strchr(url, '/') + 2 : "";
    size_t length = host_length(host);
    const char *path = host + length;
    if (*path == ':' && strspn(path + 1, DIGITS) > 0)
        path += 1 + strspn(path + 1, DIGITS);
    if (length == 0 || (*path && *path != '/') || path[strspn(path, NAME_CHARACTERS "/~")] ||
        strlen(url) >= sizeof server->url)
        return FAIL(error, ERROR_INVALID,
                    "a server's URL is https://HOST[:PORT][/PATH], with no user, password, query or token");
    server->loopback = is_loopback(host, length);
    if (plain && !server->loopback)
        return FAIL(error, ERROR_INVALID, "%s is not on loopback, so it needs https://", url);
    size_t kept = strlen(url);
    while (url[kept - 1] == '/')
        kept--;
    snprintf(server->url, sizeof server->url, "%.*s", (int)kept, url);
    return true;
}

bool server_url_check(const char *url, struct error *error)
{
    return parse_url(url, &(struct server){0}, error);
}

/* It goes into a header, so it is one word. Editors add a line break, and some a byte order mark. */
static bool take_token(const char *text, size_t bytes, const char *source, struct error *error)
{
    static const char blanks[] = " \t\r\n", byte_order_mark[] = "\xef\xbb\xbf";
    const char *start = text + (strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0);
    start += strspn(start, blanks);
    size_t length = strspn(start, NAME_CHARACTERS);
    if (length == 0 || length >= sizeof chosen.token ||
        start + length + strspn(start + length, blanks) != text + bytes)
        return FAIL(error, ERROR_INVALID, "%s must hold just a token, as 'spmv token create' prints it",
                    source);
    memcpy(chosen.token, start, length);
    return true;
}

static bool read_token(const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");
    char text[2 * SERVER_TOKEN_BYTES] = "";
    size_t bytes = file ? fread(text, 1, sizeof text - 1, file) : 0;
    bool read = (file && !ferror(file)) || FAIL(error, ERROR_SYSTEM, "cannot read the token in %s: %m", path);
    if (file)
        fclose(file);
    return read && take_token(text, bytes, path, error);
}

static const char *given_or(const char *given, const char *variable)
{
    const char *value = getenv(variable);
    return given ? given : value && *value ? value : NULL;
}

bool server_choose(const struct server_options *options, struct error *error)
{
    const char *url = given_or(options->url, "SPMV_SERVER");
    if (!url)
        return (!options->token_file && !options->ca_file) ||
               FAIL(error, ERROR_INVALID, "--token-file and --ca-file need --server or SPMV_SERVER");
    struct error cause;
    if (!parse_url(url, &chosen, &cause))
        return FAIL(error, cause.code, "SPMV_SERVER: %s", cause.message);
    chosen.ca_file = given_or(options->ca_file, "SPMV_CA_FILE");
    const char *token = options->token_file ? NULL : given_or(NULL, "SPMV_TOKEN");
    const char *token_file = given_or(options->token_file, "SPMV_TOKEN_FILE");
    return token ? take_token(token, strlen(token), "SPMV_TOKEN", error)
                 : !token_file || read_token(token_file, error);
}

const char *server_url(void)
{
    return *chosen.url ? chosen.url : NULL;
}

/* The connection lasts, which spares a handshake each time that a job is asked about. One that has something
 * to be read has been closed by the server. */
bool server_exchange(struct http_exchange *exchange, struct error *error)
{
    static struct connection connection;
    static char headers[SERVER_URL_BYTES + 2 * SERVER_TOKEN_BYTES];
    const char *host = strchr(chosen.url, '/') + 2;
    connection.prefix = strchrnul(host, '/');
    connection.headers = headers;
    snprintf(headers, sizeof headers, "Host: %.*s\r\n%s%s%s", (int)(connection.prefix - host), host,
             *chosen.token ? "Authorization: Bearer " : "", chosen.token, *chosen.token ? "\r\n" : "");
    bool is_open = connection.reusable && poll(&(struct pollfd){connection.socket, POLLIN, 0}, 1, 0) == 0;
    connection.reusable = false;
    if ((is_open || server_link_open(&chosen, &connection, error)) &&
        http_exchange(&connection, exchange, error))
        return true;
    struct error cause = *error;
    return !exchange->our_fault &&
           FAIL(error, cause.code, "no answer from %s: %s", chosen.url, cause.message);
}
