#include "daemon/process/tcp.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_port(struct tcp_address *address, uint16_t port)
{
    *(address->any.sa_family == AF_INET6 ? &address->v6.sin6_port : &address->v4.sin_port) = htons(port);
}

/* Reads ":PORT", or returns -1. */
static long parse_port(const char *text)
{
    if (text[0] != ':' || !text[1] || text[1 + strspn(text + 1, "0123456789")])
        return -1;
    long port = strtol(text + 1, NULL, 10);
    return port <= UINT16_MAX ? port : -1;
}

size_t tcp_host_length(const char *text)
{
    const char *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
    size_t length = bracket ? (size_t)(bracket + 1 - text) : strcspn(text, ":");
    return !text[length] || parse_port(text + length) >= 0 ? length : 0;
}

bool tcp_parse_host(const char *text, size_t length, struct tcp_address *address)
{
    char host[ADDRESS_BYTES];
    if (length < 2 || length >= sizeof host)
        return false;
    memcpy(host, text, length);
    host[length] = '\0';
    if (host[0] == '[' && host[length - 1] == ']') {
        host[length - 1] = '\0';
        address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6};
        return inet_pton(AF_INET6, host + 1, &address->v6.sin6_addr) == 1;
    }
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    return strcasecmp(host, "localhost") == 0 || inet_pton(AF_INET, host, &address->v4.sin_addr) == 1;
}

bool tcp_parse(const char *text, struct tcp_address *address, struct error *error)
{
    size_t length = tcp_host_length(text);
    if (length == 0 || !text[length])
        return FAIL(error, ERROR_INVALID, "\"%.80s\" is not HOST:PORT with a port from 0 to 65535", text);
    if (!tcp_parse_host(text, length, address))
        return FAIL(error, ERROR_INVALID,
                    "the host of \"%.80s\" is not localhost or an address such as 127.0.0.1 or [::1]", text);
    set_port(address, (uint16_t)parse_port(text + length));
    return true;
}

bool tcp_is_loopback(const struct tcp_address *address)
{
    if (address->any.sa_family == AF_INET)
        return ntohl(address->v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return address->any.sa_family == AF_INET6 && IN6_IS_ADDR_LOOPBACK(&address->v6.sin6_addr);
}

void tcp_spell(const struct tcp_address *address, char text[ADDRESS_BYTES])
{
    char host[INET6_ADDRSTRLEN] = "";
    if (address->any.sa_family == AF_INET6) {
        inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof host);
        snprintf(text, ADDRESS_BYTES, "[%s]:%u", host, ntohs(address->v6.sin6_port));
    } else {
        inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof host);
        snprintf(text, ADDRESS_BYTES, "%s:%u", host, ntohs(address->v4.sin_port));
    }
}

/* Leaves the cause of a failure in errno. */
static int try_listen(const struct tcp_address *address)
{
    int listener = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    int on = 1;
    socklen_t size = address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        bind(listener, &address->any, size) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

int tcp_listen(struct tcp_address address, bool any_port, struct error *error)
{
    int listener = try_listen(&address);
    if (listener < 0 && errno == EADDRINUSE && any_port) {
        set_port(&address, 0);
        listener = try_listen(&address);
    }
    if (listener < 0) {
        int cause = errno;
        char text[ADDRESS_BYTES];
        tcp_spell(&address, text);
        error_set(error, ERROR_SYSTEM, "cannot listen on %s: %s%s", text, strerror(cause),
                  cause == EADDRINUSE ? "; give --listen another port, 0 for any, or none" : "");
    }
    return listener;
}
