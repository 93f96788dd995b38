/* Writes that wait together share a commit, and still succeed or fail alone. */
#include "store/database/database.h"
#include "store/database/sql.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { WRITERS = 32 };

struct writer {
    struct database *database;
    pthread_t thread;
    int number;
    bool succeeded;
    struct error error;
};

static atomic_int commits;

static void count_commit(void *context)
{
    (void)context;
    commits++;
}

/* Odd ones fail, after they have written. */
static bool insert_number(sqlite3 *connection, void *context, struct error *error)
{
    const struct writer *writer = context;
    struct statement insert =
        sql_compose(connection, "INSERT INTO machines VALUES (%d, %d, 0)", writer->number, writer->number);
    sql_run(&insert, NULL);
    return sql_finish(&insert, error) &&
           (writer->number % 2 == 0 || FAIL(error, ERROR_INVALID, "%d", writer->number));
}

static void *write_number(void *context)
{
    struct writer *writer = context;
    writer->succeeded = database_write(writer->database, insert_number, writer, &writer->error);
    return NULL;
}

/* Where the newest write waits, or NULL before there is a leader. */
static const void *queue_end(struct database *database)
{
    pthread_mutex_lock(&database->queue_lock);
    const void *end = database->committing ? database->queue_end : NULL;
    pthread_mutex_unlock(&database->queue_lock);
    return end;
}

static void waiting_writes_share_one_commit(void **state)
{
    (void)state;
    char folder[] = "/tmp/spmv-test.XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/test.db", folder);
    struct error error;
    struct database *database = database_open(path, &error);
    assert_non_null(database);
    database_watch(database, count_commit, NULL);

    /* The first is held up as if by a slow disk, and the others gather behind it. */
    static struct writer writers[WRITERS];
    pthread_mutex_lock(&database->turn);
    for (int i = 0; i < WRITERS; i++) {
        const void *end = queue_end(database);
        writers[i] = (struct writer){.database = database, .number = i};
        assert_int_equal(pthread_create(&writers[i].thread, NULL, write_number, &writers[i]), 0);
        while (queue_end(database) == end)
            usleep(100);
    }
    pthread_mutex_unlock(&database->turn);
    for (int i = 0; i < WRITERS; i++) {
        pthread_join(writers[i].thread, NULL);
        assert_int_equal(writers[i].succeeded, i % 2 == 0);
        if (i % 2)
            assert_int_equal(strtol(writers[i].error.message, NULL, 10), i);
    }
    assert_int_equal(commits, 2);
    int64_t even = 0, all = 0;
    assert_true(sql_integer(sql_prepare(database->reader, "SELECT count(*) FROM machines WHERE id % 2 = 0"),
                            &even, &error));
    assert_true(sql_integer(sql_prepare(database->reader, "SELECT count(*) FROM machines"), &all, &error));
    assert_int_equal(even, WRITERS / 2);
    assert_int_equal(all, even);
    database_close(database);
    assert_int_equal(unlink(path) || rmdir(folder), 0);
}

static void a_script_needs_every_value_and_is_all_or_none(void **state)
{
    (void)state;
    char folder[] = "/tmp/spmv-test.XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/test.db", folder);
    struct error error;
    struct database *database = database_open(path, &error);
    assert_non_null(database);

    static const char script[] =
        "INSERT INTO machines (key) VALUES (:key); UPDATE machines SET served_model = :version";
    struct sql_value key = SQL(":key", "'; --");
    struct sql_effect effect;
    assert_false(database_change(database, script, SQL_VALUES(key), &effect, &error));
    assert_non_null(strstr(error.message, "has no value"));
    assert_true(database_change(
        database, script, SQL_VALUES(SQL(":version", INT64_MAX), SQL(":spare", 0.5), key), &effect, &error));
    assert_int_equal(effect.rows, 2);
    assert_int_equal(effect.id, 1);
    int64_t version = 0;
    assert_true(sql_integer(
        database_query(database, "SELECT served_model FROM machines WHERE key = :key", SQL_VALUES(key)),
        &version, &error));
    assert_int_equal(version, INT64_MAX);
    database_close(database);
    assert_int_equal(unlink(path) || rmdir(folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(waiting_writes_share_one_commit),
                                       cmocka_unit_test(a_script_needs_every_value_and_is_all_or_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
