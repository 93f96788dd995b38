/* Large arrays that free() releases. They ask for huge pages, since page faults would otherwise take as long
 * as parsing. */
#ifndef SPMV_STORE_MATRIX_ASSEMBLE_ARRAY_H
#define SPMV_STORE_MATRIX_ASSEMBLE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NULL for lack of memory. */
void *array_of_zeros(int64_t count, size_t bytes_each);

/* *array may be NULL, and on failure stays as it was. `count` is positive. */
bool array_resize(void **array, int64_t count, size_t bytes_each);

#endif
