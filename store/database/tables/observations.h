/* Users' observed runs. */
#ifndef SPMV_STORE_DATABASE_TABLES_OBSERVATIONS_H
#define SPMV_STORE_DATABASE_TABLES_OBSERVATIONS_H

#include "profiler/machine/monitor/observation.h"
#include "store/database/page.h"

/* For each user. The oldest make room. */
enum { OBSERVATIONS_KEPT = 1000, OBSERVATIONS_BYTES_MAX = 16 << 20 };

/* Gives it its id. */
bool database_save_observation(struct database *database, int64_t user_id, struct observation *observation,
                               struct error *error);

/* Rows in the form of observation_to_json. Only the second, of one run, has its timeline. */
extern const struct page_query observations_query, observation_query;

#endif
