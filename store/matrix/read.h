/* Reads matrices and vectors from files. The format and the compression are recognised by content. */
#ifndef SPMV_STORE_MATRIX_READ_H
#define SPMV_STORE_MATRIX_READ_H

#include "kernels/base/csr.h"
#include "store/matrix/read_options.h"

/* A matrix that owns its arrays. It has base 0, and its values are never NULL. Both index
 * arrays are 32-bit if the shape and the entries fit, else both are 64-bit. Each row is sorted by column;
 * symmetry is mirrored, duplicates are summed in the file's order, and stored zeros are kept (a dense array
 * has none). */
struct matrix {
    struct csr csr;
    const char *format;        /* such as "Matrix Market" */
    bool file_is_single;       /* set by a format's reader, which itself gives double precision */
    enum value_type file_type; /* before any conversion */
};

static inline bool matrix_is_complex(const struct matrix *matrix)
{
    return value_is_complex(matrix->csr.value_type);
}

/* The doubles in one value. */
static inline int parts_of(bool is_complex)
{
    return is_complex ? 2 : 1;
}

struct vector {
    int64_t length;
    bool is_complex;
    double *values;
};

/* Each of these fails with one line that starts with the file's name and, where there is one, the place:
 * ERROR_INVALID for a bad file, ERROR_NO_MEMORY or ERROR_TOO_LONG for one beyond a limit, ERROR_SYSTEM if it
 * cannot be read. On failure the result is empty and needs no freeing. A path of "-" is standard input. */
bool matrix_read(struct matrix *matrix, const char *path, const struct read_options *options,
                 struct error *error);

/* From a blocking file, pipe or socket, at its present position. It stays open. `name` is for messages. */
bool matrix_read_descriptor(struct matrix *matrix, int descriptor, const char *name,
                            const struct read_options *options, struct error *error);

/* One value a line, which if complex is "re im", a Matrix Market file of one row or one column, or the
 * right-hand side in a Harwell-Boeing file. */
bool vector_read(struct vector *vector, const char *path, const struct read_options *options,
                 struct error *error);

/* Converts the values, into new ones of at most `max_bytes`. A complex matrix cannot be made real, nor a
 * finite value infinite. On failure the matrix stays as it was. */
bool matrix_retype(struct matrix *matrix, enum value_type type, int64_t max_bytes, struct error *error);

/* Both leave their argument empty, and accept one that is. */
void matrix_free(struct matrix *matrix);
void vector_free(struct vector *vector);

#endif
