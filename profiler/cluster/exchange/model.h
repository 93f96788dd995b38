/* How long each rank takes over an exchange of messages that are all started at once.
 *
 * The staircase model is equations 1 to 3 of SparCity's "one-level, multi-neighbor, non-uniform message
 * size" model. It covers one level. Applying it to each level apart and adding a rank's times is our
 * extension, and the max-rate model is treated likewise. */
#ifndef SPMV_PROFILER_CLUSTER_EXCHANGE_MODEL_H
#define SPMV_PROFILER_CLUSTER_EXCHANGE_MODEL_H

#include "profiler/machine/twin/links.h"

#include <stdint.h>

/* Any numbers will do that are equal for the same node, and for the same socket of a node. */
struct seat {
    int node, socket;
};

static inline enum link_level level_between(struct seat first, struct seat second)
{
    return first.node != second.node       ? LINK_BETWEEN_NODES
           : first.socket != second.socket ? LINK_BETWEEN_SOCKETS
                                           : LINK_WITHIN_SOCKET;
}

struct message {
    int32_t from, to;
    int64_t bytes; /* at least 1 */
};

struct exchange {
    int ranks;
    const struct seat *seats; /* of each rank */
    int64_t message_count;
    const struct message *messages; /* in any order */
};

struct exchange_time {
    double staircase_seconds, max_rate_seconds;
};

/* Fills in each rank's time. `links` must know each level that a message takes. Fails only for lack of
 * memory. */
bool exchange_predict(const struct exchange *exchange, const struct links *links, struct exchange_time *times,
                      struct error *error);

/* To gather that many entries of x into messages, which comes before either model's time. */
double exchange_packing_seconds(int64_t entries, double cycle_seconds);

/* The longest of each model's. */
struct exchange_time exchange_slowest(const struct exchange_time *times, int ranks);

#endif
