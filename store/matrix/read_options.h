/* The readers' options. The command's flags and the daemon's query parameters both follow from one table. */
#ifndef SPMV_STORE_MATRIX_READ_OPTIONS_H
#define SPMV_STORE_MATRIX_READ_OPTIONS_H

#include "kernels/base/error.h"
#include "kernels/base/value.h"

#include <stdint.h>

enum index_base { BASE_USUAL, BASE_ZERO, BASE_ONE };

/* How large a table's matrix is: square and as small as its ids allow, each side so, or as given. */
enum shape { SHAPE_SQUARE, SHAPE_FIT, SHAPE_GIVEN };

enum column_role { COLUMN_ROW, COLUMN_COL, COLUMN_REAL, COLUMN_IMAGINARY, COLUMN_SKIPPED };
enum { COLUMNS_MAX = 16 };

struct stated_type {
    bool is_stated;
    enum value_type type;
};

struct read_progress {
    const char *name;
    int64_t done_bytes;  /* of the file as it is stored */
    int64_t total_bytes; /* -1 if unknown */
};

/* Zero is the default of every field, and NULL may stand for the whole. */
struct read_options {
    /* The most that the arrays may take while reading. 0: the memory that is free to this process. */
    int64_t max_bytes;
    /* The most that the input may be once it is decompressed. 0: several times that memory. */
    int64_t max_unpacked_bytes;
    /* After a successful read, hears once of each kind of departure from the format that was tolerated. */
    void (*warn)(void *context, const char *message);
    void *context;
    /* Called for each block read, from any thread but one at a time. */
    void (*progress)(void *context, const struct read_progress *progress);
    int threads; /* 0: what OpenMP and the job's CPUs allow */

    const struct file_format *format; /* NULL: recognised by content */
    enum index_base base;
    enum shape shape;
    int64_t rows, cols;
    bool undirected, directed; /* neither: as the file says */
    int column_count;          /* 0: as the table's header or width says */
    enum column_role columns[COLUMNS_MAX];
    struct stated_type petsc_scalar; /* what the file holds */
    struct stated_type value_type;   /* what the matrix is to have; if not stated, the file's own */
    bool widens;                     /* then take single precision as double */

    /* The matrix that a vector is for, by which a count or an index is told from a value. */
    int64_t vector_length; /* 0: unknown, and every number is a value unless a header says otherwise */
    bool matrix_is_complex;
};

struct option_spec;

extern const struct option_spec *const reading_options[];

/* Apart from those, since it spends the reader's resources, which a daemon's caller may not do. */
extern const struct option_spec read_memory_option;

#endif
