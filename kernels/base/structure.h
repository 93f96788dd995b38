/* Exact tests of structure. Each stops at the first counterexample, so it is dear only when it succeeds. */
#ifndef SPMV_KERNELS_BASE_STRUCTURE_H
#define SPMV_KERNELS_BASE_STRUCTURE_H

#include "kernels/base/csr.h"

/* Whether the columns of every row strictly increase, which rules out duplicates. */
bool csr_is_sorted(const struct csr *a, int threads);
bool rows_are_sorted(const struct csr *matrix, int64_t first_row, int64_t end_row);

/* Whether the rows are sorted and A equals its transpose, stored zeros included. */
bool csr_is_symmetric(const struct csr *a, int threads);

/* The entry at (row, col) of a sorted matrix, or -1. No branch depends on the data, which no predictor could
 * learn. */
static inline int64_t csr_find(const struct csr *a, int64_t row, int64_t col)
{
    int64_t entry = csr_start(a, row), length = csr_length(a, row);
    for (int64_t count = length; count > 1; count -= count / 2)
        entry += (csr_col(a, entry + count / 2) <= col) * (count / 2);
    return length > 0 && csr_col(a, entry) == col ? entry : -1;
}

/* How many rows from `row` on, up to `most`, list the same columns in the same order. */
int csr_rows_alike(const struct csr *a, int64_t row, int64_t most);

int64_t csr_longest_row(const struct csr *a, int64_t first_row, int64_t end_row);

#endif
