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

/* The values of KEY_VALUES, for a list. */
#define SQL_KEY(key)                                                                                         \
    SQL(":machine", (key)->machine_id), SQL(":user", (key)->user_id),                                        \
        SQL(":fingerprint", (key)->fingerprint), SQL(":feature_version", (key)->feature_version),            \
        SQL(":value_type", value_type_name((key)->value_type)), SQL(":operation", (key)->operation),         \
        SQL(":share_threads", (key)->threads), SQL(":ranks", (key)->ranks), SQL(":isas", (key)->isas),       \
        SQL(":cache_domains", (key)->span.cache_domains), SQL(":numa_domains", (key)->span.numa_domains)

#endif
