/* The bound of Gao and Bakos, "Sparse Matrix-Vector Multiply on the Texas Instruments C6678 Digital Signal
 * Processor" (2013), for y = alpha A x + beta y in single-precision CSR with a perfect cache. */
#ifndef SPMV_PROFILER_MACHINE_TWIN_GAO_BAKOS_H
#define SPMV_PROFILER_MACHINE_TWIN_GAO_BAKOS_H

#include "profiler/machine/twin/twin.h"

/* Operations a byte, by their equation 2. It counts three for each entry, where the usual count is two.
 * Their equation 1 would give 4 rows in place of its 8 rows; their Table II follows equation 2. */
double gao_bakos_intensity(double rows, double entries_per_row);

/* That times the bandwidth of the twin's main memory. */
struct quantity gao_bakos_peak(const struct twin *twin, double rows, double entries_per_row);

#endif
