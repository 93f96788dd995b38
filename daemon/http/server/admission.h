/* Whether a request is taken. Each fills the exchange's reply when it is false. */
#ifndef SPMV_DAEMON_HTTP_SERVER_ADMISSION_H
#define SPMV_DAEMON_HTTP_SERVER_ADMISSION_H

#include "daemon/http/server/exchange.h"

/* Everything that can be decided from the headers. */
bool admit_request(struct exchange *exchange, const char *method, const char *path);

/* A body that has so many bytes in all, or so far. */
bool admit_body(struct exchange *exchange, int64_t bytes);

#endif
