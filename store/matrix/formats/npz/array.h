/* The NumPy arrays in a zip file. */
#ifndef SPMV_STORE_MATRIX_FORMATS_NPZ_ARRAY_H
#define SPMV_STORE_MATRIX_FORMATS_NPZ_ARRAY_H

#include "store/matrix/source/source.h"

enum { NPY_AXES_MAX = 3 };

struct npy {
    const char *name;    /* without ".npy" */
    unsigned char *data; /* NULL: the file has no such array */
    char kind;           /* as in a dtype: b, i, u, f, c, S or U */
    int item_bytes;
    bool swapped; /* its byte order is not this processor's */
    bool fortran_order;
    int axes;
    int64_t shape[NPY_AXES_MAX], items;
};

/* Fills in the array from the Python dictionary that heads it, which ends in a null character. Returns NULL,
 * or what is wrong with it. */
const char *npy_parse_header(struct npy *array, const char *header);

/* Of kind i or u. One beyond INT64_MAX comes out negative. */
int64_t npy_integer(const struct npy *array, int64_t item);

/* Of any kind but S and U. Sets *rounded if a double cannot hold it. */
double _Complex npy_value(const struct npy *array, int64_t item, bool *rounded);

/* Whether it is a string, and equals `text`. */
bool npy_says(const struct npy *array, const char *text);

/* Loads those of the named `arrays` that the source has. The caller frees their data, whatever happens. */
bool npy_unzip(struct source *source, struct npy *arrays, int count);

#endif
