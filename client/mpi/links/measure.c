/* Times exchanges of the kind that the model is for: MPI_Irecv, MPI_Isend and MPI_Waitall. */
#include "client/mpi/links/links.h"

#include "profiler/cluster/exchange/pairing.h"
#include "profiler/core/measure/quantile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCHES = 9, ROUNDS_MAX = 20000, LATENCY_BYTES = 8 };
static const double batch_seconds = 0.02;

struct trial {
    const struct site *site;
    char *sent, *received;
    int bytes;
    struct partners partners;
};

static int mpi_rank_of(int partner)
{
    return partner == NO_PARTNER ? MPI_PROC_NULL : partner;
}

/* The mean time of an exchange on the slowest rank. A halo is packed afresh for each multiply, so each
 * message is written again, outside the timing, and cannot be read from the receiver's own cache. */
static double time_batch(const struct trial *trial, int rounds)
{
    struct partners partners = trial->partners;
    MPI_Comm comm = trial->site->comm;
    bool takes_part = partners.source != NO_PARTNER || partners.destination != NO_PARTNER;
    double seconds = 0;
    MPI_Barrier(comm);
    for (int round = 0; takes_part && round < rounds; round++) {
        MPI_Request requests[2];
        MPI_Status statuses[2];
        memset(trial->sent, round, trial->bytes);
        double start = MPI_Wtime();
        MPI_Irecv(trial->received, trial->bytes, MPI_BYTE, mpi_rank_of(partners.source), 0, comm,
                  &requests[0]);
        MPI_Isend(trial->sent, trial->bytes, MPI_BYTE, mpi_rank_of(partners.destination), 0, comm,
                  &requests[1]);
        MPI_Waitall(2, requests, statuses);
        seconds += MPI_Wtime() - start;
    }
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, comm);
    return seconds / rounds;
}

/* The first exchanges open connections and fault pages in. Each batch's length follows from the one before,
 * so that a disturbed start neither shortens nor prolongs them all. */
static double time_exchange(struct trial *trial, enum link_level level, int receivers, int bytes)
{
    const struct site *site = trial->site;
    trial->partners = pairing_of(site->seats, site->ranks, level, receivers, site->rank);
    trial->bytes = bytes;
    double seconds[BATCHES], latest = time_batch(trial, 4);
    for (int batch = 0, rounds = 4; batch < BATCHES; batch++) {
        rounds = (int)fmax(2, fmin(fmin(ROUNDS_MAX, 8.0 * rounds), batch_seconds / latest));
        seconds[batch] = latest = time_batch(trial, rounds);
    }
    return median_of(seconds, BATCHES);
}

static struct link measure_level(struct trial *trial, enum link_level level, int limit, int bytes)
{
    double latency = time_exchange(trial, level, level == LINK_WITHIN_SOCKET ? 2 : 1, LATENCY_BYTES);
    struct link link = {quantity_of(latency, BASIS_MEASURED), .bandwidth_basis = BASIS_MEASURED};
    for (int receivers = 1; receivers <= limit; receivers = pairing_next(receivers, limit)) {
        double seconds = time_exchange(trial, level, receivers, bytes);
        /* The model adds the latency again. Noise must not make the rest vanish. */
        seconds = fmax(seconds - latency, seconds / 2);
        link.points[link.point_count++] = (struct link_point){receivers, (double)receivers * bytes / seconds};
    }
    return link;
}

bool site_measure(struct site *site, MPI_Comm comm, int message_bytes, struct error *error)
{
    if (!site_locate(site, comm, error))
        return false;
    if (site->ranks < 2)
        return FAIL(error, ERROR_INVALID, "one rank has nobody to exchange with; start at least two");
    int bytes = message_bytes > 0 ? message_bytes : SITE_MESSAGE_BYTES_DEFAULT;
    struct trial trial = {site, .sent = calloc(bytes + LATENCY_BYTES, 1),
                          .received = calloc(bytes + LATENCY_BYTES, 1)};
    bool ready = site_agrees(site,
                             (trial.sent && trial.received) ||
                                 FAIL(error, ERROR_NO_MEMORY, "out of memory for the messages"),
                             error);
    for (enum link_level level = 0; ready && level < LINK_LEVELS; level++) {
        int limit = pairing_limit(site->seats, site->ranks, level);
        if (limit > 0)
            site->links.levels[level] = measure_level(&trial, level, limit, bytes);
    }
    free(trial.sent);
    free(trial.received);
    return ready;
}
