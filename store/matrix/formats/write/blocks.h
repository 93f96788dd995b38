/* Formats a long run of items in blocks, on several threads, and prints the blocks in order. */
#ifndef SPMV_STORE_MATRIX_FORMATS_WRITE_BLOCKS_H
#define SPMV_STORE_MATRIX_FORMATS_WRITE_BLOCKS_H

#include "kernels/base/csr.h"

#include <stdio.h>

struct blocks {
    int64_t items;
    size_t item_bytes; /* the most that one takes */
    /* Writes the items [first, end) at `at`, and returns where they end. */
    char *(*put)(char *at, const void *context, int64_t first, int64_t end);
    const void *context;
};

/* Fails for lack of memory, and stops early if the stream fails. */
bool blocks_print(FILE *stream, const struct blocks *blocks, int threads, struct error *error);

struct entry_blocks {
    const struct csr *a;
    size_t entry_bytes;
    char *(*put)(char *at, const void *context, int64_t row, int64_t entry);
    const void *context;
    bool line_per_row; /* a line end follows each row, even an empty one */
};

/* The same for the entries of a matrix, however they are spread over its rows. */
bool entries_print(FILE *stream, const struct entry_blocks *entries, int threads, struct error *error);

#endif
