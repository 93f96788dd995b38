/* Whether values of eight bytes fit complex64 better than real doubles. `data` is as in the file. */
#ifndef SPMV_STORE_MATRIX_FORMATS_PETSC_FIT_H
#define SPMV_STORE_MATRIX_FORMATS_PETSC_FIT_H

#include <stdbool.h>
#include <stdint.h>

enum eight_byte_fit { FITS_FLOAT64, FITS_COMPLEX64_BETTER, FITS_COMPLEX64_WITH_CONJUGATES };

enum eight_byte_fit petsc_fit_eight_bytes(const unsigned char *data, int64_t count);

#endif
