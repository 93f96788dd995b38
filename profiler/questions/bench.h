/* How fast are these kernels on this matrix? One round of timings, on one number of threads. */
#ifndef SPMV_PROFILER_QUESTIONS_BENCH_H
#define SPMV_PROFILER_QUESTIONS_BENCH_H

#include "profiler/core/measure/survey.h"
#include "profiler/matrices/reorder/reorder.h"
#include "profiler/questions/question.h"

enum { BENCH_KERNELS_MAX = CANDIDATES_MAX - 1 };

struct kernel_list {
    int count;
    char names[BENCH_KERNELS_MAX][2 * KERNEL_NAME_BYTES];
};

struct bench_settings {
    bool all;                   /* every candidate */
    struct kernel_list kernels; /* with neither, the leaders of the advice */

    /* For one round of several. */
    enum reorder_method ordering; /* that the matrix has been given */
    double ordering_seconds;
    bool baseline_only, exact_threads;
};

struct bench_result {
    struct timing timing;
    enum reorder_method ordering;
    double ordering_seconds;
    double predicted_speedup; /* 0: none was made for this */
    enum source source;
};

struct bench_findings {
    struct survey survey;
    struct bench_result results[TIMINGS_MAX]; /* of the survey's timings */
    int refusals;                             /* named kernels that do not suit */
    struct error refusal;                     /* of the first */
};

extern const struct question bench_question;

/* An array, with the speedups over `baseline`. */
json_t *bench_results_to_json(const struct bench_result *results, int count, const struct timing *baseline);

#endif
