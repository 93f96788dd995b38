/* Which of two types of equal length a PETSc file's values fit better. `data` is as in the file. */
#ifndef SPMV_STORE_MATRIX_FORMATS_PETSC_FIT_H
#define SPMV_STORE_MATRIX_FORMATS_PETSC_FIT_H

#include <stdbool.h>
#include <stdint.h>

enum eight_byte_fit { FITS_FLOAT64, FITS_COMPLEX64_BETTER, FITS_COMPLEX64_WITH_CONJUGATES };

enum eight_byte_fit petsc_fit_eight_bytes(const unsigned char *data, int64_t count);

/* Of `count` supposed floats: whether they are the first half of that many doubles. */
bool petsc_fits_halved_doubles(const unsigned char *data, int64_t count);

/* Of `count` supposed complex doubles: whether they are real numbers in quadruple precision. */
bool petsc_fits_quadruples(const unsigned char *data, int64_t count);

#endif
