/* One round of a benchmark: the chosen kernels on one matrix and one number of threads. */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_BENCH_ROUND_H
#define SPMV_CLIENT_COMMAND_ADVICE_BENCH_ROUND_H

#include "client/command/advice/bench/bench.h"
#include "client/command/advice/consult.h"
#include "profiler/core/measure/survey.h"

struct round {
    const struct agenda *agenda;
    const char *path;
    const struct subject *subject;
    bool reordered;
    bool baseline_only;
    bool first; /* of the file, and so says who gave the advice */

    struct consultation consultation;
    int variant_count;
    struct variant variants[CANDIDATES_MAX]; /* to time besides the baseline */
    struct error refusal;                    /* of the first named kernel that does not suit */
    int refusals;
    struct survey survey;
    bool busy; /* other work ran on the node, though perhaps on other CPUs */
    bool reported;
};

/* Fills the second part. */
bool round_run(struct round *round, struct error *error);

#endif
