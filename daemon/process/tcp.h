/* TCP addresses, and the socket that listens on one. No name is ever looked up. */
#ifndef SPMV_DAEMON_PROCESS_TCP_H
#define SPMV_DAEMON_PROCESS_TCP_H

#include "kernels/base/error.h"

#include <netinet/in.h>

enum { ADDRESS_BYTES = 56, URL_BYTES = 72 };

struct tcp_address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
};

/* Reads HOST:PORT, where HOST is localhost, an IPv4 address, or an IPv6 address in brackets. */
bool tcp_parse(const char *text, struct tcp_address *address, struct error *error);

/* The length of the host in HOST or HOST:PORT, or 0 if the text is neither. */
size_t tcp_host_length(const char *text);

/* Reads the first `length` bytes as such a HOST. False for any other name. */
bool tcp_parse_host(const char *text, size_t length, struct tcp_address *address);

bool tcp_is_loopback(const struct tcp_address *address);

void tcp_spell(const struct tcp_address *address, char text[ADDRESS_BYTES]);

/* Returns a listening socket, or -1. With `any_port`, a free port replaces one that is taken. */
int tcp_listen(struct tcp_address address, bool any_port, struct error *error);

#endif
