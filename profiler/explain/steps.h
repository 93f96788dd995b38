/* The steps of explain_matrix. Each adds to the explanation. */
#ifndef SPMV_PROFILER_EXPLAIN_STEPS_H
#define SPMV_PROFILER_EXPLAIN_STEPS_H

#include "profiler/explain/explanation.h"

/* The baseline, and the kernel that was asked about. */
bool comparison_begin(struct explanation *explanation, struct error *error);

/* Once there are bounds: the other kernels, and every kernel's time and traffic as predicted. */
void comparison_complete(struct explanation *explanation);

/* Replaces the predictions by timings, and reads the counters and the energy. Fails for lack of memory, or
 * if the explained kernel cannot be set up. */
bool comparison_measure(struct explanation *explanation, struct error *error);

/* What follows from each kernel's time and traffic: its efficiency, and its place on the rooflines. */
void comparison_place(struct explanation *explanation);

void verdict_reach(struct explanation *explanation);

/* The bytes of x and y that any kernel must move. */
static inline double least_vector_bytes(const struct explanation *explanation)
{
    const struct csr *a = explanation->inquiry.a;
    return (double)(a->rows + explanation->evidence.x_elements) * (double)value_bytes(a->value_type);
}

/* The bytes of x that no entry refers to. */
static inline double unused_x_bytes(const struct explanation *explanation)
{
    const struct csr *a = explanation->inquiry.a;
    return (double)(a->cols - explanation->evidence.x_elements) * (double)value_bytes(a->value_type);
}

#endif
