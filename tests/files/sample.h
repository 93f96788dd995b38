/* Reads files that the tests hold in memory, and checks the outcome. */
#ifndef SPMV_TESTS_FILES_SAMPLE_H
#define SPMV_TESTS_FILES_SAMPLE_H

#include "store/matrix/read.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define BANNER "%%MatrixMarket matrix coordinate real general\n"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { SAMPLE_LIMIT_BYTES = 8 << 20 };

struct outcome {
    bool ok;
    struct matrix matrix;
    struct vector vector;
    struct error error;
    int warning_count;
    struct error warning; /* the latest */
};

/* Under the name "sample", and within SAMPLE_LIMIT_BYTES. */
struct outcome read_matrix_bytes(const void *data, size_t bytes);
/* Fails with ERROR_NOT_FOUND if the readers have no such option. */
bool take_reading(struct read_options *options, const char *name, const char *text, struct error *error);

/* `options` are as in a query: "index-base=1&undirected". */
struct outcome read_matrix_with(const char *options, const void *data, size_t bytes);
struct outcome read_matrix_on(int threads, const char *text);
struct outcome read_matrix_text(const char *text);
struct outcome read_vector_text(const char *text);

/* `expected` is the shape and each entry in the stored order, counting from 1: "2x2 1,1=0.5 2,1=-3", or "1x1
 * 1,1=2-3i". Frees the matrix. */
void assert_matrix(struct outcome outcome, const char *expected);

/* The message is one line, and holds `part`. */
void assert_refused(struct outcome outcome, const char *part);

/* There was exactly one warning, and it holds `part`. */
void assert_warned(struct outcome outcome, const char *part);

#endif
