/* The parts of `spmv bench`: what to time, the outcome for one file, and its printed forms. */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_BENCH_BENCH_H
#define SPMV_CLIENT_COMMAND_ADVICE_BENCH_BENCH_H

#include "client/command/cli/command.h"
#include "client/command/matrix/reorder/list.h"
#include "profiler/questions/bench.h"

enum { BENCH_THREAD_COUNTS_MAX = 64 };

/* One count is a ceiling, as in other subcommands. Each of several is exact. */
struct thread_list {
    int count;
    int threads[BENCH_THREAD_COUNTS_MAX];
};

/* Each kernel is timed under each ordering, on each number of threads. */
struct agenda {
    struct bench_settings question;
    struct ordering_list orderings;
    struct thread_list threads;
    const char *output_path;
    int format; /* of --format */
};

struct bench_outcome {
    const char *path;
    const char *failure;    /* if not NULL, nothing below is set */
    struct csr shape;       /* its arrays are gone */
    struct timing baseline; /* csr/plain on the matrix as it is, on the best of the thread counts */
    bool used_daemon, reported, disturbed, busy;
    int count;
    struct bench_result *results; /* fastest first; to be freed */
};

/* Reads outcome->path and times it. A kernel or ordering that does not suit the matrix is left out with a
 * message; it is a failure only if that leaves none of those that were named. */
bool bench_file(struct bench_outcome *outcome, const struct invocation *invocation, struct error *error);

void bench_write_table(FILE *stream, const struct bench_outcome *outcome, bool with_path);
extern const char bench_csv_header[];
void bench_write_csv(FILE *stream, const struct bench_outcome *outcome);

/* NULL for lack of memory. */
json_t *bench_to_json(const struct bench_outcome *outcome);

#endif
