/* A few generated matrices that call for unlike kernels, for people who have none at hand. */
#ifndef SPMV_PROFILER_MATRICES_GENERATE_EXAMPLES_H
#define SPMV_PROFILER_MATRICES_GENERATE_EXAMPLES_H

#include "kernels/base/csr.h"

struct example {
    const char *name; /* NULL ends the table */
    const char *title, *summary;
    const char *kind;
    const struct example_setting *settings;
};

extern const struct example example_table[];

/* NULL if there is none. */
const struct example *example_find(const char *name);

/* As generate_matrix, and freed likewise. */
bool example_generate(struct csr *a, const struct example *example, struct error *error);

#endif
