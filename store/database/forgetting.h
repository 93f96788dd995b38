/* Deletes a user's records and what their matrices have left, at that user's wish. */
#ifndef SPMV_STORE_DATABASE_FORGETTING_H
#define SPMV_STORE_DATABASE_FORGETTING_H

#include "store/database/condition.h"

struct forgetting {
    int64_t user_id;
    int64_t matrix_id;
    bool with_samples; /* which all share, so that only an administrator may take them away */
    int64_t deleted;   /* records */
};

/* The matrix with its decisions, timings and partitions, and what the user's ended jobs say of it. Such a job
 * keeps the upload's place, without its "matrix". */
bool database_forget_matrix(struct database *database, struct forgetting *forgetting, struct error *error);

/* The same for every matrix, whatever `matrix_id` is, and the rest of the user's history. */
bool database_forget_user(struct database *database, struct forgetting *forgetting, struct error *error);

/* The row of `table` that has this id, if it is this user's. `deleted` is 1 or 0. */
bool database_forget_record(struct database *database, const char *table, int64_t user_id, int64_t id,
                            int64_t *deleted, struct error *error);

#endif
