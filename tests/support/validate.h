/* For matrices that tests and the code under test have built. */
#ifndef SPMV_TESTS_SUPPORT_VALIDATE_H
#define SPMV_TESTS_SUPPORT_VALIDATE_H

#include "kernels/base/csr.h"

static inline bool csr_validate(struct csr *a, int threads, struct error *error)
{
    return csr_validate_as(a, &(struct csr_words){"row", "column", "row_ptr", "col_idx"}, threads, error);
}

#endif
