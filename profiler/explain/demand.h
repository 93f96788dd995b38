/* What a multiply asks of the cores, for want of counters. */
#ifndef SPMV_PROFILER_EXPLAIN_DEMAND_H
#define SPMV_PROFILER_EXPLAIN_DEMAND_H

#include "kernels/catalog/work.h"

struct demand {
    double bytes; /* loaded and stored, wherever they come from, and each time anew */
    double memory_instructions, other_instructions;
};

/* `format_bytes` are those of the stored matrix, without x and y. */
struct demand demand_estimate(const struct variant *variant, const struct traits *traits,
                              const struct work *work, double format_bytes);

#endif
