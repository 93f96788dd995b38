/* Loads and checks the certificate and key. */
#include "daemon/http/sockets/sockets.h"

#include "daemon/process/log.h"

#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { PEM_BYTES_MAX = 1 << 20 };

static bool load(const char *what, const char *path, char **text, struct stat *status, struct error *error)
{
    if (stat(path, status) != 0 || euidaccess(path, R_OK) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot read the TLS %s %s: %m", what, path);
    gnutls_datum_t contents = {0};
    if (!S_ISREG(status->st_mode) || status->st_size > PEM_BYTES_MAX || gnutls_load_file(path, &contents) < 0)
        return FAIL(error, ERROR_INVALID, "the TLS %s %s is not a PEM file", what, path);
    *text = (char *)contents.data;
    return true;
}

static gnutls_datum_t datum_of(char *text)
{
    return (gnutls_datum_t){(unsigned char *)text, (unsigned)strlen(text)};
}

/* As the server will, which would not say why it failed. Returns GnuTLS's status. */
static int try_pair(const struct tls *tls)
{
    gnutls_datum_t certificate = datum_of(tls->certificate), key = datum_of(tls->key);
    gnutls_certificate_credentials_t pair = NULL;
    int status = gnutls_certificate_allocate_credentials(&pair);
    if (status < 0)
        return status;
    status = gnutls_certificate_set_x509_key_mem(pair, &certificate, &key, GNUTLS_X509_FMT_PEM);
    gnutls_certificate_free_credentials(pair);
    return status;
}

static bool has_expired(char *text)
{
    gnutls_datum_t pem = datum_of(text);
    gnutls_x509_crt_t certificate = NULL;
    if (gnutls_x509_crt_init(&certificate) < 0)
        return false;
    bool expired = gnutls_x509_crt_import(certificate, &pem, GNUTLS_X509_FMT_PEM) >= 0 &&
                   gnutls_x509_crt_get_expiration_time(certificate) < time(NULL);
    gnutls_x509_crt_deinit(certificate);
    return expired;
}

bool tls_load(struct tls *tls, const char *certificate_path, const char *key_path, struct error *error)
{
    *tls = (struct tls){0};
    if (!*certificate_path && !*key_path)
        return true;
    struct stat status;
    if (!load("certificate", certificate_path, &tls->certificate, &status, error) ||
        !load("key", key_path, &tls->key, &status, error))
        return false;
    int outcome = try_pair(tls);
    if (outcome < 0)
        return FAIL(error, ERROR_INVALID, "%s and %s are not a PEM certificate and its unencrypted key: %s",
                    certificate_path, key_path, gnutls_strerror(outcome));
    /* Neither is a reason to keep advice from the programs on the Unix socket. */
    if (status.st_mode & S_IROTH)
        log_warning("every user may read the TLS key %s", key_path);
    if (has_expired(tls->certificate))
        log_warning("the TLS certificate %s has expired", certificate_path);
    return true;
}

void tls_free(struct tls *tls)
{
    if (tls->key)
        explicit_bzero(tls->key, strlen(tls->key));
    gnutls_free(tls->certificate);
    gnutls_free(tls->key);
    *tls = (struct tls){0};
}
