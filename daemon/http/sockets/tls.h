/* The certificate and key with which TCP is served. */
#ifndef SPMV_DAEMON_HTTP_SOCKETS_TLS_H
#define SPMV_DAEMON_HTTP_SOCKETS_TLS_H

#include "kernels/base/error.h"

/* PEM texts, or both NULL for plain HTTP. */
struct tls {
    char *certificate, *key;
};

/* Reads the two files and checks that they belong together. Empty paths mean plain HTTP. Call tls_free even
 * if it fails. */
bool tls_load(struct tls *tls, const char *certificate_path, const char *key_path, struct error *error);

void tls_free(struct tls *tls);

#endif
