/* Takes an exchange through its admission and its body to its route's handler, and sends the reply. */
#ifndef SPMV_DAEMON_HTTP_SERVER_DISPATCH_H
#define SPMV_DAEMON_HTTP_SERVER_DISPATCH_H

#include "daemon/http/server/exchange.h"

/* These three are what libmicrohttpd's calls come to. A false result drops the connection. */
bool dispatch_begin(struct exchange *exchange, const char *method, const char *path);
bool dispatch_take(struct exchange *exchange, const char *data, size_t *bytes);
bool dispatch_conclude(struct exchange *exchange);

/* Frees one that was allocated with malloc, whether or not it was answered. */
void dispatch_free(struct exchange *exchange);

#endif
