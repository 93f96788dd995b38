/* The readers behind the format table in formats.c. Each recognises a source by its head, and reads all of
 * it.
 */
#ifndef SPMV_STORE_MATRIX_FORMATS_FORMATS_H
#define SPMV_STORE_MATRIX_FORMATS_FORMATS_H

#include "store/matrix/source/source.h"

#define FORMAT_KEYS "mtx, rb, npz, petsc, metis or table"
enum { FORMAT_KEYS_MAX = 6 };

struct file_format {
    const char *name;
    const char *keys[FORMAT_KEYS_MAX]; /* for the input-format option */
    bool (*recognise)(const struct source *source);
    /* The option can send any bytes here, recognised or not. */
    bool (*read)(struct source *source, struct matrix *matrix);
    bool is_guessed;   /* it has no signature */
    const char *doubt; /* what to add if a file taken for it is refused */
};

/* NULL if there is none. */
const struct file_format *format_named(const char *key);

/* The format that the options force, or else the one that the head shows, or NULL. */
const struct file_format *format_of(const struct source *source);

/* Reads an archive, or a matrix in any format. On failure the caller frees the matrix. */
bool matrix_read_source(struct source *source, struct matrix *matrix);

/* A format that is known, to be named in the refusal, but not read. */
struct foreign_format {
    const char *name, *remedy;
    const char *signature; /* at the start, or for a text format at the start of any line of the head */
    bool is_text;
    bool is_table; /* a matrix in it is read as one, so that only a vector is refused */
    bool (*recognise)(const struct source *source); /* in place of a signature */
};

/* NULL if the head shows none. */
const struct foreign_format *foreign_format_of(const struct source *source, bool is_text);

/* Fails for a file in a foreign format, or one that is not text. */
bool foreign_refuse(struct source *source);

/* A tar or zip archive, of which the main matrix is read. */
bool bundle_recognise(const struct source *source);
bool bundle_read(struct source *source, struct matrix *matrix);

/* Edge lists and triplets. */
bool table_recognise(const struct source *source);
bool table_read(struct source *source, struct matrix *matrix);

bool boeing_recognise(const struct source *source);
bool boeing_read(struct source *source, struct matrix *matrix);
bool boeing_read_right_side(struct source *source, struct vector *vector);

bool npz_recognise(const struct source *source);
bool npz_read(struct source *source, struct matrix *matrix);

bool metis_recognise(const struct source *source);
bool metis_read(struct source *source, struct matrix *matrix);

bool market_recognise(const struct source *source);
bool market_read(struct source *source, struct matrix *matrix);

bool petsc_recognise(const struct source *source);
bool petsc_read(struct source *source, struct matrix *matrix);

/* Reads Matrix Market, a Boeing file's right-hand side, or else one value a line. On failure the caller frees
 * the vector. */
bool vector_read_source(struct source *source, struct vector *vector);

#endif
