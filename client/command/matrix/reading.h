/* How the command reads matrix files: with progress and warnings on standard error. */
#ifndef SPMV_CLIENT_COMMAND_MATRIX_READING_H
#define SPMV_CLIENT_COMMAND_MATRIX_READING_H

#include "store/matrix/read.h"

struct invocation;

/* A paragraph for the help. */
extern const char about_files[];

/* `paths` ends with NULL, and may hold '-'. */
bool check_readable(const char *const *paths, struct error *error);

bool read_matrix_file(struct matrix *matrix, const char *path, const struct invocation *invocation,
                      struct error *error);

/* For a matrix that needs `length` values; 0 if that is not to guide the reader. */
bool read_vector_file(struct vector *vector, const char *path, int64_t length, bool matrix_is_complex,
                      struct error *error);

#endif
