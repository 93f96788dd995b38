/* The values of a PETSc binary matrix. The file does not say what type they are, so it has to be inferred. */
#ifndef SPMV_STORE_MATRIX_FORMATS_PETSC_VALUES_H
#define SPMV_STORE_MATRIX_FORMATS_PETSC_VALUES_H

#include "store/matrix/assemble/assemble.h"

#include <endian.h>
#include <string.h>

/* Every object in a file starts with its class. Those of vectors, index sets and bags are in this range. */
enum { PETSC_CLASS_FIRST = 1211211, PETSC_CLASS_MATRIX = 1211216, PETSC_CLASS_LAST = 1211230 };

/* A big-endian signed integer of 4 or 8 bytes. */
static inline int64_t petsc_integer(const unsigned char *data, int64_t bytes)
{
    uint32_t narrow;
    uint64_t wide;
    if (bytes == sizeof narrow) {
        memcpy(&narrow, data, sizeof narrow);
        return (int32_t)be32toh(narrow);
    }
    memcpy(&wide, data, sizeof wide);
    return (int64_t)be64toh(wide);
}

/* A big-endian float or double. */
static inline double petsc_real(const unsigned char *data, int64_t bytes)
{
    int64_t bits = petsc_integer(data, bytes);
    float narrow;
    double wide;
    memcpy(&narrow, &(int32_t){(int32_t)bits}, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return bytes == sizeof narrow ? narrow : wide;
}

/* Reads `count` values into a real draft, which becomes complex if they are. */
bool petsc_values_read(struct source *source, int integer_bytes, int64_t count, struct draft *draft,
                       bool *is_single);

#endif
