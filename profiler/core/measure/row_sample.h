/* A band of a matrix's rows that stands for all of them in trials. */
#ifndef SPMV_PROFILER_CORE_MEASURE_ROW_SAMPLE_H
#define SPMV_PROFILER_CORE_MEASURE_ROW_SAMPLE_H

#include "kernels/base/arena.h"
#include "kernels/catalog/variant.h"
#include "profiler/core/cost/machine.h"

/* The share of the entries that is as surely beyond the last cache as the whole; 1 if that is over a quarter.
 */
double row_sample_share(const struct csr *a, const struct machine *machine);

/* Whether a band's speed says what the whole matrix's would be. */
bool row_sample_suits(const struct variant *variant);

/* The middle rows, on the matrix's own columns and values. Fails only for lack of memory. */
bool row_sample_take(const struct csr *a, double share, struct arena *arena, struct csr *sample);

#endif
