/* Deletes history: matrices, decisions, reported timings, observed runs, partitions and samples of the load.
 * Nothing here touches profiles, models, their samples, jobs or tokens. */
#ifndef SPMV_STORE_DATABASE_PRUNING_H
#define SPMV_STORE_DATABASE_PRUNING_H

#include "store/database/condition.h"

#include <stdatomic.h>

/* Each kind of each user's history keeps about this much, however large the database is. */
enum { PRUNING_FLOOR_BYTES = 64 << 10 };

struct pruning {
    int64_t before;              /* what is older goes, in seconds since 1970; 0 spares it */
    int64_t most_bytes;          /* a larger database is cut to nine tenths of this */
    const atomic_bool *stopping; /* ends the work early; may be NULL */

    int64_t deleted; /* rows */
    int64_t bytes;   /* what the database then holds */
};

/* For size, the oldest go from whichever kind of whichever user's history is the largest. Works in short
 * transactions, and gives the space back to the file system. */
bool database_prune(struct database *database, struct pruning *pruning, struct error *error);

#endif
