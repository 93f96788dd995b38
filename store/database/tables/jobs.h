/* Long work, with all that it needs to go on after an interruption. */
#ifndef SPMV_STORE_DATABASE_TABLES_JOBS_H
#define SPMV_STORE_DATABASE_TABLES_JOBS_H

#include "store/database/database.h"

enum { JOBS_KEPT = 50, JOB_WORD_BYTES = 32 };

/* A job that is running when its daemon stops stays so. */
enum job_state { JOB_RUNNING, JOB_DONE, JOB_FAILED, JOB_CANCELLED, JOB_STATE_COUNT };

extern const char *const job_state_names[JOB_STATE_COUNT];

struct job {
    int64_t id; /* 0 until it is saved */
    int64_t machine_id, user_id;
    char kind[JOB_WORD_BYTES], phase[JOB_WORD_BYTES];
    enum job_state state;
    double progress; /* from 0 to 1 */
    double seconds_spent, seconds_planned;
    int64_t created_at; /* seconds since 1970 */
    struct error failure;

    json_t *settings, *results; /* objects whose members are up to the kind */
    json_t *uploads, *warnings; /* arrays */
};

/* Adds a job that has no id yet, dropping the oldest beyond JOBS_KEPT, or else updates it. */
bool database_save_job(struct database *database, struct job *job, struct error *error);

/* The machine's newest job with an id up to `id`. Leaves job->id 0 if there is none. Free it in any case. */
bool database_load_job(struct database *database, int64_t machine_id, int64_t id, struct job *job,
                       struct error *error);

void job_free(struct job *job);

#endif
