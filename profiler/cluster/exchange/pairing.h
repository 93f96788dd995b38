/* Who exchanges with whom in order to measure BW(n) at a level. The receivers are those of rank 0's socket,
 * or between nodes those of its node. */
#ifndef SPMV_PROFILER_CLUSTER_EXCHANGE_PAIRING_H
#define SPMV_PROFILER_CLUSTER_EXCHANGE_PAIRING_H

#include "profiler/cluster/exchange/model.h"

enum { NO_PARTNER = -1 };

struct partners {
    int source, destination; /* or NO_PARTNER */
};

/* The largest n that these ranks can measure; 0 if they do not span the level. */
int pairing_limit(const struct seat *seats, int ranks, enum link_level level);

/* Within a socket the n receivers form a ring, and one alone is fed by a second rank. At the other levels
 * each swaps messages with a partner beyond. */
struct partners pairing_of(const struct seat *seats, int ranks, enum link_level level, int receivers,
                           int rank);

/* The n to measure after `receivers`: each up to 16, then ever fewer, ending with `limit`. */
int pairing_next(int receivers, int limit);

#endif
