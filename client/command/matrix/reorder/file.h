/* A permutation as a file: line i holds the row, counting from 0, that becomes row i. */
#ifndef SPMV_CLIENT_COMMAND_MATRIX_REORDER_FILE_H
#define SPMV_CLIENT_COMMAND_MATRIX_REORDER_FILE_H

#include "profiler/matrices/reorder/reorder.h"

/* `inputs` is as for file_write. */
bool permutation_write(const struct reordering *reordering, const char *path, const char *const *inputs,
                       struct error *error);

/* Takes any file that a vector may be, and with a warning one that counts from 1. Repeated rows are left for
 * the plan to find. Returns memory to free, or NULL. */
int64_t *permutation_read(const char *path, int64_t rows, struct error *error);

#endif
