#include "store/database/tables/jobs.h"

#include "store/database/sql.h"

#include <inttypes.h>
#include <string.h>

const char *const job_state_names[JOB_STATE_COUNT] = {"running", "done", "failed", "cancelled"};

#define JOB_COLUMNS                                                                                          \
    "id, machine_id, user_id, kind, state, phase, progress, seconds_spent, seconds_planned, created_at, "    \
    "failure, settings, results, uploads, warnings"

static bool replace_job(sqlite3 *connection, const struct job *job, struct error *error)
{
    struct statement insert = sql_prepare(
        connection,
        "REPLACE INTO jobs (" JOB_COLUMNS ") VALUES (nullif(:id, 0), :machine, :user, :kind, :state, "
        ":phase, :progress, :spent, :planned, :created_at, :failure, :settings, :results, :uploads, "
        ":warnings)");
    sql_bind_integer(&insert, ":id", job->id);
    sql_bind_integer(&insert, ":machine", job->machine_id);
    sql_bind_integer(&insert, ":user", job->user_id);
    sql_bind_text(&insert, ":kind", job->kind);
    sql_bind_text(&insert, ":state", job_state_names[job->state]);
    sql_bind_text(&insert, ":phase", job->phase);
    sql_bind_real(&insert, ":progress", job->progress);
    sql_bind_real(&insert, ":spent", job->seconds_spent);
    sql_bind_real(&insert, ":planned", job->seconds_planned);
    sql_bind_integer(&insert, ":created_at", job->created_at);
    sql_bind_text(&insert, ":failure", job->failure.message);
    sql_bind_json(&insert, ":settings", job->settings);
    sql_bind_json(&insert, ":results", job->results);
    sql_bind_json(&insert, ":uploads", job->uploads);
    sql_bind_json(&insert, ":warnings", job->warnings);
    sql_run(&insert);
    return sql_finish(&insert, error);
}

static bool drop_oldest(sqlite3 *connection, int64_t machine_id, struct error *error)
{
    struct statement delete = sql_prepare(
        connection, "DELETE FROM jobs WHERE id IN (SELECT id FROM jobs WHERE machine_id = :machine "
                    "ORDER BY id DESC LIMIT -1 OFFSET :kept)");
    sql_bind_integer(&delete, ":machine", machine_id);
    sql_bind_integer(&delete, ":kept", JOBS_KEPT);
    sql_run(&delete);
    return sql_finish(&delete, error);
}

bool database_save_job(struct database *database, struct job *job, struct error *error)
{
    sqlite3 *connection = database->connection;
    pthread_mutex_lock(&database->turn);
    bool written = sql_begin(connection, error) && replace_job(connection, job, error) &&
                   (job->id || drop_oldest(connection, job->machine_id, error));
    bool committed = sql_end(connection, written, error);
    if (committed)
        job->id = sqlite3_last_insert_rowid(connection);
    pthread_mutex_unlock(&database->turn);
    return committed;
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
    pthread_mutex_lock(&database->turn);
    struct statement select =
        sql_prepare(database->connection, "SELECT " JOB_COLUMNS " FROM jobs WHERE machine_id = :machine AND "
                                          "id <= :id ORDER BY id DESC LIMIT 1");
    sql_bind_integer(&select, ":machine", machine_id);
    sql_bind_integer(&select, ":id", id);
    if (sql_next(&select))
        read_job(select.handle, job);
    bool succeeded = sql_finish(&select, error);
    pthread_mutex_unlock(&database->turn);
    return succeeded && (!job->id || (job->settings && job->results && job->uploads && job->warnings) ||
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
