/* The links between the ranks of a running MPI job: where the ranks are, and what their messages cost. Each
 * call is collective, and gives all ranks the same result. */
#ifndef SPMV_CLIENT_MPI_LINKS_LINKS_H
#define SPMV_CLIENT_MPI_LINKS_LINKS_H

#include "profiler/cluster/exchange/model.h"

#include <mpi.h>

enum { SITE_MESSAGE_BYTES_DEFAULT = 256 << 10 };

struct site {
    MPI_Comm comm;
    int rank, ranks;
    struct seat *seats;
    bool crowded;       /* some node has more ranks than they have CPUs */
    bool unbound;       /* some ranks may move between cores */
    bool imagined;      /* hwloc was told of another machine's topology */
    struct links links; /* of the levels that the ranks span from rank 0 */
};

/* Takes about a fifth of a second for each number of ranks at each level. `message_bytes` of 0 means the
 * default. Free the site even after a failure. */
bool site_measure(struct site *site, MPI_Comm comm, int message_bytes, struct error *error);

/* The slowest rank's time when this one receives `received_bytes[r]` from each other rank r. */
bool site_predict(const struct site *site, const int64_t *received_bytes, struct exchange_time *slowest,
                  struct error *error);

void site_free(struct site *site);

#endif
