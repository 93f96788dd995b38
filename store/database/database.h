/* The daemon's memory, in one SQLite file: here machines and measured timings, and in the headers
 * beside this one samples, models and jobs. */
#ifndef SPMV_STORE_DATABASE_DATABASE_H
#define SPMV_STORE_DATABASE_DATABASE_H

#include "profiler/core/cost/advice.h"
#include "profiler/machine/probe/topology.h"

#include "store/database/condition.h"
#include <jansson.h>

/* Any thread may call any function; they take turns. A write that returns true is on the disk. */
struct database;

/* Creates the file or brings it up to date. One that is another program's, or a newer release's, is refused
 * and left as it was. One that is damaged or cannot be written is opened for what can be read of it, and
 * database_condition tells. */
struct database *database_open(const char *path, struct error *error);

/* For a process that has no right to write it, and so never does. */
struct database *database_open_unwritable(const char *path, struct error *error);

/* database_find_machine for the host, before other threads start. If its row cannot be written yet, it is
 * given the id that the row will have. */
bool database_claim_machine(struct database *database, const char *key, int64_t *machine_id,
                            struct error *error);

/* Accepts NULL. */
void database_close(struct database *database);

/* The row of the machine with this topology_key, which is added if it is new. */
bool database_find_machine(struct database *database, const char *key, int64_t *machine_id,
                           struct error *error);

/* Everything that must be the same for a timing to hold again, besides the kernel and its revision. */
struct measurement_key {
    int64_t machine_id;
    int64_t user_id;
    uint64_t fingerprint;
    int feature_version;
    enum value_type value_type;
    char operation[OPERATION_NAME_BYTES];
    int threads, ranks;
    isa_set isas;
    struct domain_count span;
};

/* With no machine and no user yet. */
struct measurement_key measurement_key_of(const struct request *request, struct domain_count span);

/* All or none. They replace all earlier ones under the key: a machine's speed drifts, so only timings from
 * one run compare. */
bool database_save_timings(struct database *database, const struct measurement_key *key,
                           const struct timing *timings, int count, struct error *error);

/* The newest first, without those of kernels that have since been revised or retired. */
bool database_load_timings(struct database *database, const struct measurement_key *key,
                           struct timing timings[TIMINGS_MAX], int *count, struct error *error);

#endif
