/* Which threads use which lines of the vectors and the workspace. These are sets, so nothing depends on how
 * the threads interleave. They have a rate of their own, which is 1 while memory allows: false sharing may be
 * one line for each pair of neighbours, and a sample would miss it. */
#ifndef SPMV_PROFILER_EXPLAIN_TRACE_SHARING_H
#define SPMV_PROFILER_EXPLAIN_TRACE_SHARING_H

#include "profiler/explain/trace/sample.h"

struct line_users {
    const struct array_map *map;
    int threads;
    int line_bits, entry_bits; /* powers of two of bytes */
    int rate_bits;
    int64_t first_words[MAPPED_ARRAYS_MAX + 1]; /* of each array in a thread's set, and then the end */
    int64_t words;

    /* A set of followed lines for each thread. */
    uint64_t *read, *written;
    uint64_t *in_common; /* it uses an entry there that another thread writes */

    uint16_t *writers; /* for each entry of those lines, the last thread to write it plus one */
};

/* `users` arrives with its first four members. Fails for lack of memory; release it in either case. */
bool line_users_start(struct line_users *users);

/* Accesses must arrive in an order that gives the right product. */
void line_users_note(struct line_users *users, int thread, int array, uint64_t offset_bytes, bool stores);

/* Fills trace->sharing, whose has_solver is set. */
void line_users_count(const struct line_users *users, struct trace *trace);

void line_users_release(struct line_users *users);

#endif
