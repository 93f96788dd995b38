/* A measurement_key in SQL, for the tables of timings and of samples. */
#ifndef SPMV_STORE_DATABASE_TABLES_KEY_H
#define SPMV_STORE_DATABASE_TABLES_KEY_H

#include "store/database/database.h"
#include "store/database/sql.h"

#define KEY_COLUMNS                                                                                          \
    "machine_id, user_id, fingerprint, feature_version, value_type, operation, share_threads, ranks, "       \
    "instruction_sets, cache_domains, numa_domains"
#define KEY_VALUES                                                                                           \
    ":machine, :user, :fingerprint, :feature_version, :value_type, :operation, :share_threads, :ranks, "     \
    ":isas, :cache_domains, :numa_domains"

/* Binds KEY_VALUES. */
void sql_bind_key(struct statement *statement, const struct measurement_key *key);

#endif
