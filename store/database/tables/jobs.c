#include "store/database/tables/jobs.h"

#include "store/database/sql.h"

#include <inttypes.h>
#include <string.h>

const char *const job_state_names[JOB_STATE_COUNT] = {"running", "done", "failed", "cancelled"};

#define JOB_COLUMNS                                                                                          \
    "id, machine_id, user_id, kind, state, phase, progress, seconds_spent, seconds_planned, created_at, "    \
    "failure, settings, results, uploads, warnings"

bool database_save_job(struct database *database, struct job *job, struct error *error)
{
    static const char script[] =
        "REPLACE INTO jobs (" JOB_COLUMNS ") VALUES (nullif(:id, 0), :machine, :user, :kind, :state, :phase, "
        ":progress, :spent, :planned, :created_at, :failure, :settings, :results, :uploads, :warnings);"
        "DELETE FROM jobs WHERE :id = 0 AND id IN "
        "(SELECT id FROM jobs WHERE machine_id = :machine ORDER BY id DESC LIMIT -1 OFFSET :kept)";
    const struct sql_value *values = SQL_VALUES(
        SQL(":id", job->id), SQL(":machine", job->machine_id), SQL(":user", job->user_id),
        SQL(":kind", job->kind), SQL(":state", job_state_names[job->state]), SQL(":phase", job->phase),
        SQL(":progress", job->progress), SQL(":spent", job->seconds_spent),
        SQL(":planned", job->seconds_planned), SQL(":created_at", job->created_at),
        SQL(":failure", job->failure.message), SQL(":settings", job->settings), SQL(":results", job->results),
        SQL(":uploads", job->uploads), SQL(":warnings", job->warnings), SQL(":kept", JOBS_KEPT));
    struct sql_effect effect;
    if (!database_change(database, script, values, &effect, error))
        return false;
    job->id = effect.id;
    return true;
}

static void read_job(sqlite3_stmt *row, struct job *job)
{
    *job = (struct job){
        .id = sqlite3_column_int64(row, 0),
        .machine_id = sqlite3_column_int64(row, 1),
        .user_id = sqlite3_column_int64(row, 2),
        .state = JOB_FAILED,
        .progress = sqlite3_column_double(row, 6),
        .seconds_spent = sqlite3_column_double(row, 7),
        .seconds_planned = sqlite3_column_double(row, 8),
        .created_at = sqlite3_column_int64(row, 9),
        .settings = sql_column_json(row, 11),
        .results = sql_column_json(row, 12),
        .uploads = sql_column_json(row, 13),
        .warnings = sql_column_json(row, 14),
    };
    char state[JOB_WORD_BYTES];
    sql_column_text(row, 3, job->kind, sizeof job->kind);
    sql_column_text(row, 4, state, sizeof state);
    sql_column_text(row, 5, job->phase, sizeof job->phase);
    sql_column_text(row, 10, job->failure.message, sizeof job->failure.message);
    for (int i = 0; i < JOB_STATE_COUNT; i++)
        if (strcmp(state, job_state_names[i]) == 0)
            job->state = i;
}

bool database_load_job(struct database *database, int64_t machine_id, int64_t id, struct job *job,
                       struct error *error)
{
    *job = (struct job){0};
    struct statement select = database_query(
        database,
        "SELECT " JOB_COLUMNS " FROM jobs WHERE machine_id = :machine AND id <= :id ORDER BY id DESC LIMIT 1",
        SQL_VALUES(SQL(":machine", machine_id), SQL(":id", id)));
    if (sql_next(&select))
        read_job(select.handle, job);
    return sql_finish(&select, error) &&
           (!job->id || (job->settings && job->results && job->uploads && job->warnings) ||
            FAIL(error, ERROR_SYSTEM, "cannot read the record of job %" PRId64, job->id));
}

void job_free(struct job *job)
{
    json_decref(job->settings);
    json_decref(job->results);
    json_decref(job->uploads);
    json_decref(job->warnings);
    *job = (struct job){0};
}
