#include "store/database/backup.h"

#include "store/database/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

struct copying {
    struct database *database;
    const char *folder;
    sqlite3 *copy;
    struct error error;
    bool copied;

    _Atomic bool abandoned;
    pthread_mutex_t lock;
    sqlite3 *source; /* while it is this copy's, and so may be interrupted */
};

static bool refuse(const struct copying *copying, const char *cause, struct error *error)
{
    return FAIL(error, ERROR_SYSTEM, "cannot make a copy in %s: %s", copying->folder, cause);
}

static void set_source(struct copying *copying, sqlite3 *source)
{
    pthread_mutex_lock(&copying->lock);
    copying->source = source;
    pthread_mutex_unlock(&copying->lock);
}

static void abandon(struct copying *copying)
{
    pthread_mutex_lock(&copying->lock);
    copying->abandoned = true;
    if (copying->source)
        sqlite3_interrupt(copying->source);
    pthread_mutex_unlock(&copying->lock);
}

/* Pages are copied unread, so a damaged one would pass into the backup unnoticed. */
static bool check_and_copy(sqlite3 *source, struct copying *copying, struct error *error)
{
    enum { PAGES_AT_ONCE = 1024 };
    set_source(copying, source);
    enum soundness soundness = sql_check(source, NULL);
    set_source(copying, NULL);
    if (soundness == SQL_UNCHECKED && !copying->abandoned)
        return FAIL(error, ERROR_SYSTEM, "the database could not be checked before copying; try again");
    if (soundness == SQL_DAMAGED && !copying->abandoned) {
        health_set(copying->database, DATABASE_DAMAGED);
        *error = database_condition(copying->database).reason;
        return false;
    }
    sqlite3_backup *backup = sqlite3_backup_init(copying->copy, "main", source, "main");
    int status = backup ? SQLITE_OK : sqlite3_errcode(copying->copy);
    while (status == SQLITE_OK)
        status = copying->abandoned ? SQLITE_INTERRUPT : sqlite3_backup_step(backup, PAGES_AT_ONCE);
    sqlite3_backup_finish(backup);
    return status == SQLITE_DONE || refuse(copying, sqlite3_errstr(status), error);
}

static void *make_copy(void *context)
{
    struct copying *copying = context;
    sqlite3 *source = database_begin_read(copying->database, &copying->error);
    if (source)
        copying->copied =
            database_end_read(copying->database, source, check_and_copy(source, copying, &copying->error));
    return NULL;
}

/* Before SQLite 3.41 the check calls no progress handler, so only another thread can end it. */
static bool copy_while_wanted(struct copying *copying, struct demand demand, struct error *error)
{
    enum { GLANCE_NANOSECONDS = 20000000, SECOND_NANOSECONDS = 1000000000 };
    pthread_t thread;
    copying->abandoned = !demand.lasts(demand.context);
    if (pthread_create(&thread, NULL, make_copy, copying) != 0)
        return refuse(copying, "no thread can be started", error);
    struct timespec until;
    do {
        if (!demand.lasts(demand.context))
            abandon(copying);
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + GLANCE_NANOSECONDS) / SECOND_NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + GLANCE_NANOSECONDS) % SECOND_NANOSECONDS;
    } while (pthread_timedjoin_np(thread, NULL, &until) == ETIMEDOUT);
    return copying->copied || FAIL(error, copying->error.code, "%s", copying->error.message);
}

/* The header's two format versions came along, and would call for a write-ahead log. */
static bool mark_self_contained(int file)
{
    enum { VERSIONS_OFFSET = 18 };
    return pwrite(file, "\1\1", 2, VERSIONS_OFFSET) == 2;
}

int database_back_up(struct database *database, const char *folder, struct demand demand, struct error *error)
{
    if (!sql_check_complete(database, error))
        return -1;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/spmvd-backup.XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0) {
        error_set(error, ERROR_SYSTEM, "cannot make a copy in %s: %m", folder);
        return -1;
    }
    struct copying copying = {.database = database, .folder = folder, .lock = PTHREAD_MUTEX_INITIALIZER};
    bool opened = sqlite3_open_v2(path, &copying.copy, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
                  sql_execute(copying.copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF", NULL);
    unlink(path);
    bool copied = opened ? copy_while_wanted(&copying, demand, error)
                         : refuse(&copying, sqlite3_errmsg(copying.copy), error);
    sqlite3_close(copying.copy);
    if (copied && (mark_self_contained(file) || refuse(&copying, "its header cannot be written", error)))
        return file;
    close(file);
    return -1;
}
