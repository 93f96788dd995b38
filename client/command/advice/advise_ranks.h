/* spmv advise --ranks */
#ifndef SPMV_CLIENT_COMMAND_ADVICE_ADVISE_RANKS_H
#define SPMV_CLIENT_COMMAND_ADVICE_ADVISE_RANKS_H

#include "client/command/machine/choice.h"
#include "profiler/cluster/exchange/scaling.h"

struct advise_settings {
    struct machine_choice choice; /* first, so that the settings can pass for it */
    struct rank_counts counts;
    struct seating seating;
    int objective; /* plus one; 0 for the default */
    bool partition_each, per_rank;
};

option_taker take_rank_counts, take_objective;

/* Two entries of OPTIONS(...), for the struct seating at `place` in the subcommand's settings. */
#define SEATING_OPTIONS(place)                                                                               \
    OWN("placement", "ORDER", "of ranks: core (the default), or socket for round-robin", take_word,          \
        (place) + offsetof(struct seating, order), .words = rank_order_names),                               \
        OWN("ranks-per-node", "N", "at most so many; by default as many as fit", take_int,                   \
            (place) + offsetof(struct seating, per_node), .least = 1, .most = GRAPH_CPUS_MAX)

#define RANKS_OPTIONS                                                                                        \
    OWN("ranks", "LIST", "predict scaling over MPI ranks, as in 2,4,...,1024", take_rank_counts,             \
        offsetof(struct advise_settings, counts)),                                                           \
        SEATING_OPTIONS(offsetof(struct advise_settings, seating)),                                          \
        OWN("objective", "NAME", "as in 'spmv partition' (default: cut or blocks)", take_objective,          \
            offsetof(struct advise_settings, objective), .words = partition_objective_names),                \
        OWN("partition-each", NULL, "never join the parts of a finer partition", take_flag,                  \
            offsetof(struct advise_settings, partition_each)),                                               \
        OWN("per-rank", NULL, "list each rank too", take_flag, offsetof(struct advise_settings, per_rank))

/* Refuses options that need --ranks and lack it, and those that it cannot have. */
bool advise_ranks_check(const struct invocation *invocation, struct error *error);

bool advise_ranks(const struct invocation *invocation, struct error *error);

#endif
