/* All that is measured for one workload. */
#ifndef SPMV_TESTS_BENCH_CONTEST_H
#define SPMV_TESTS_BENCH_CONTEST_H

#include "tests/bench/race.h"

/* A ratio to the best peer below this is measured a second time. */
#define DOUBTFUL_RATIO 1.1

enum { PEER_TIMES_MAX = 2 * PEER_COUNT * LIBRARY_MODES_MAX };

struct rules {
    struct pace pace; /* for choosing the best peer */
    bool skipped[PEER_COUNT];
    const char *daemon; /* its socket, or NULL */
};

/* The run that scores has few lanes, and can afford more rounds. */
static inline struct pace scoring_pace(const struct rules *rules)
{
    return (struct pace){2 * rules->pace.rounds + 1, rules->pace.batch_seconds};
}

struct peer_time {
    const char *name;
    int threads;
    double seconds; /* in the run that chose the best */
    double setup_seconds;
    struct error failure;
};

/* A figure that needs a missing peer is NaN. */
struct result {
    struct error failure; /* if set, there is nothing else */
    int64_t rows, cols, nnz;
    bool few_values;
    char kernel[128];
    int threads;
    double seconds;
    double over_mkl, over_best, over_plain; /* the peer's time over ours */
    double over_best_again;                 /* NaN unless over_best was doubtful */
    double noise;                           /* by what share the same plan differed in two lanes */
    double setup_calls,
        mkl_setup_calls; /* in plain multiplies, or where those are not timed the best peer's */
    double job_calls;    /* likewise, for all of a job */
    double update_calls; /* in plain multiplies */
    double bytes_per_second, bandwidth_share;
    int peer_count, best_peer;
    struct peer_time peers[PEER_TIMES_MAX];
};

/* The result is a failure if our library fails or is wrong. A peer that does so is left out, and its entry
 * says why. */
void contest_run(struct result *result, const struct csr *a, const struct exercise *exercise,
                 const struct rules *rules);

#endif
