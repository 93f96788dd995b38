/* Messages, JSON, and quantities spelled for people. */
#ifndef SPMV_CLIENT_COMMAND_CLI_OUTPUT_H
#define SPMV_CLIENT_COMMAND_CLI_OUTPUT_H

#include "kernels/base/csr.h"
#include "kernels/catalog/variant.h"
#include "store/files/csv.h"

#include <jansson.h>
#include <stdint.h>
#include <string.h>

/* One line on standard error, after "spmv: ". Control characters become question marks. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Wraps `text` at spaces, to fit a terminal. */
void print_paragraph(FILE *stream, const char *text);

/* Takes over `json`, which may be NULL for lack of memory. */
bool write_json(FILE *stream, json_t *json, struct error *error);

static inline bool print_json(json_t *json, struct error *error)
{
    return write_json(stdout, json, error);
}

/* Turns control characters into question marks, in place, so that a terminal only shows the text. Returns it.
 */
char *make_printable(char *text);

/* A short text, returned by value: its `text` lasts until the end of the full expression that asked for it.
 */
struct phrase {
    char text[256];
};

struct phrase phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct phrase spell_text(const char *text);                /* made printable; empty for NULL */
struct phrase spell_shape(const struct csr *a);            /* 3 x 3 with 5 entries in float64 */
struct phrase spell_count(int64_t count);                  /* 1,234,567 */
struct phrase spell_seconds(double seconds);               /* 12.3 us */
struct phrase spell_date(int64_t seconds_since_1970);      /* 2031-05-17 09:30 */
struct phrase spell_bytes(int64_t bytes);                  /* 1.50 MiB */
struct phrase spell_bandwidth(double bytes_per_second);    /* 21.4 GB/s */
struct phrase spell_speedup(double speedup);               /* 1.85x */
struct phrase spell_kernel(const struct variant *variant); /* sell/c8/s512/i16/avx2 */

/* Whether it stands for standard input or output. Accepts NULL. */
static inline bool is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
