/* Exact tests of whether values can be left out or shortened. Each stops at the first counterexample. */
#ifndef SPMV_KERNELS_PARTS_CODING_UNIFORM_H
#define SPMV_KERNELS_PARTS_CODING_UNIFORM_H

#include "kernels/base/arena.h"
#include "kernels/base/csr.h"

/* The next three also ask that the values be finite, since padding multiplies them by zero. */

bool values_are_equal(const struct csr *a, int threads);

bool rows_are_constant(const struct csr *a, int threads);

/* `keys` has a zero for each column, and receives the value_key of each column that has entries. */
bool columns_are_constant(const struct csr *a, int threads, _Atomic uint64_t *keys);

/* Whether each value is a double that is zero, infinite, or exactly a normal float. */
bool values_fit_single(const struct csr *a, int threads);
bool entries_fit_single(const struct csr *a, int64_t first, int64_t end);

#endif
