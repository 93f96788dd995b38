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

/* Fills in all but the links. */
bool site_locate(struct site *site, MPI_Comm comm, struct error *error);

/* Whether all succeeded. If not, each gets the error of the first that failed, so that no rank is left
 * waiting in a collective call. */
static inline bool site_agrees(const struct site *site, bool succeeded, struct error *error)
{
    int first = succeeded ? site->ranks : site->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, site->comm);
    if (first < site->ranks)
        MPI_Bcast(error, sizeof *error, MPI_BYTE, first, site->comm);
    return succeeded && first == site->ranks;
}

void site_free(struct site *site);

#endif
