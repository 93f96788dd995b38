/* The matrix readers' decompression, for other files. */
#ifndef SPMV_STORE_MATRIX_SOURCE_UNPACKED_H
#define SPMV_STORE_MATRIX_SOURCE_UNPACKED_H

#include "store/matrix/read.h"

#include <stdio.h>

/* A stream of what the descriptor holds, or NULL. A read that fails sets `error` too, so that must outlive
 * the stream. */
FILE *unpacked_open(int descriptor, const char *name, const struct read_options *options,
                    struct error *error);

/* What a JSON file holds, with a zero byte after it, for the caller to free. */
char *read_whole_file(const char *path, size_t *bytes, struct error *error);

#endif
