/* The task that times named kernels on the matrix on standard input. */
#ifndef SPMV_DAEMON_TASKS_BENCHING_H
#define SPMV_DAEMON_TASKS_BENCHING_H

#include "daemon/tasks/tasks.h"
#include "profiler/core/cost/advice.h"

struct bench_order {
    int threads; /* 0: all of the worker's */
    int count;
    struct variant variants[CHOICES_MAX];
};

/* From "kernels" and "threads". */
bool bench_order_read(struct fields *fields, struct bench_order *order);

task_body task_bench;

#endif
