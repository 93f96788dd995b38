/* Turns matrices into samples, by timing their candidates. */
#ifndef SPMV_PROFILER_LEARN_TRAIN_COURSE_H
#define SPMV_PROFILER_LEARN_TRAIN_COURSE_H

#include "profiler/learn/sample.h"

struct course {
    struct machine machine;
    struct share share;
    int64_t memory_bytes; /* for a matrix and its kernels */
    uint64_t seed;
    double seconds; /* of measuring in the whole course, which decides how large its matrices get */
};

enum measured {
    MEASURED,
    MEASURED_NOTHING, /* the node stayed busy, or the matrix did not fit; the error says which */
    MEASURED_WRONG,   /* a kernel gave a wrong product; the error names it */
};

/* Generates and measures the course's matrix of this index. The same course and index give the same matrix,
 * so one that was interrupted can go on from the next index. Every result is checked before its time is
 * trusted, and timings taken while the node was busy are repeated or dropped. */
enum measured course_measure(const struct course *course, int64_t index, struct sample *sample,
                             struct error *error);

/* The same for a user's matrix, which is a family of its own. For an evaluation, it takes every candidate,
 * times them in two runs, and also makes a plan with trials. */
enum measured course_measure_matrix(const struct course *course, const struct csr *a, const char *name,
                                    bool for_evaluation, struct sample *sample, struct error *error);

#endif
