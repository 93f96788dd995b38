/* For CODING_ULP8. Assembly leaves a matrix symmetric only to rounding, but an entry and one byte then give
 * its mirror image exactly: the byte is added to the entry's bits. */
#ifndef SPMV_KERNELS_PARTS_CODING_MIRROR_H
#define SPMV_KERNELS_PARTS_CODING_MIRROR_H

#include "kernels/base/csr.h"

/* For an entry whose mirror image is absent, or too far from it. Both are then stored in full. */
enum { NO_MIRROR = INT8_MIN };

/* The units in the last place from one real entry to another, or NO_MIRROR. */
int mirror_difference(const struct csr *a, int64_t entry, int64_t mirror);

/* That of each entry of a square matrix whose columns strictly increase. */
void mirror_differences(const struct csr *a, int threads, int8_t *differences);

#endif
