#include "store/database/database.h"
#include "store/database/schema.h"
#include "store/database/tables/jobs.h"
#include "store/database/tables/models.h"
#include "store/database/tables/samples.h"
#include "tests/daemon/example.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct error error;
static char folder[32], path[64];

static int create_folder(void **state)
{
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/spmv-test.XXXXXX");
    return !mkdtemp(folder) || snprintf(path, sizeof path, "%s/test.db", folder) < 0;
}

/* Fails if a journal has been left behind. */
static int remove_folder(void **state)
{
    (void)state;
    return unlink(path) || rmdir(folder);
}

/* Runs statements behind the store's back, and returns the first value of the last. */
static int inspect(const char *preparation, const char *query)
{
    sqlite3 *connection = NULL;
    assert_int_equal(sqlite3_open(path, &connection), SQLITE_OK);
    assert_true(sql_execute(connection, preparation, &error));
    struct statement statement = sql_prepare(connection, query);
    assert_true(sql_next(&statement));
    int value = sqlite3_column_int(statement.handle, 0);
    assert_true(sql_finish(&statement, &error));
    sqlite3_close(connection);
    return value;
}

static struct database *open_with_key(struct measurement_key *key)
{
    struct database *database = database_open(path, &error);
    assert_non_null(database);
    *key = (struct measurement_key){.fingerprint = UINT64_MAX, .threads = 4, .ranks = 1, .span = {1, 1}};
    request_name_operation(&(struct request){0}, key->operation);
    assert_true(database_find_machine(database, "'; DROP TABLE machines; --", &key->machine_id, &error));
    return database;
}

static int count_timings(struct database *database, const struct measurement_key *key)
{
    struct timing timings[TIMINGS_MAX];
    int count = -1;
    assert_true(database_load_timings(database, key, timings, &count, &error));
    return count;
}

static bool migrate(const struct embedded_file *steps, int version)
{
    sqlite3 *connection = NULL;
    assert_int_equal(sqlite3_open(path, &connection), SQLITE_OK);
    bool migrated = schema_migrate(connection, steps, version, &error);
    sqlite3_close(connection);
    return migrated;
}

static void migration_keeps_data_and_is_all_or_nothing(void **state)
{
    (void)state;
    static const struct embedded_file steps[] = {{.text = "CREATE TABLE t (a); INSERT INTO t VALUES (1)"},
                                                 {.text = "UPDATE t SET a = a + 1"},
                                                 {.text = "UPDATE missing SET a = 0"}};
    assert_true(migrate(steps, 7));
    assert_false(migrate(steps, 9));
    assert_int_equal(inspect("", "PRAGMA user_version"), 7);
    assert_int_equal(inspect("", "SELECT a FROM t"), 1);
    assert_true(migrate(steps, 8) && migrate(steps, 8));
    assert_int_equal(inspect("", "PRAGMA user_version"), 8);
    assert_int_equal(inspect("", "SELECT a FROM t"), 2);
}

static void assert_refused_untouched(const char *reason)
{
    static char contents[2][1 << 17];
    size_t bytes[2];
    for (int after = 0; after < 2; after++) {
        if (after)
            assert_null(database_open(path, &error));
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        bytes[after] = fread(contents[after], 1, sizeof contents[after], file);
        fclose(file);
    }
    assert_non_null(strstr(error.message, reason));
    assert_int_equal(bytes[0], bytes[1]);
    assert_memory_equal(contents[0], contents[1], bytes[0]);
}

static void foreign_files_are_refused(void **state)
{
    (void)state;
    inspect("CREATE TABLE recipes (name)", "SELECT 1");
    assert_refused_untouched("another program's");
    inspect("PRAGMA application_id = 7; PRAGMA user_version = 1", "SELECT 1");
    assert_refused_untouched("another program's");
}

static void newer_and_unreleased_files_are_refused(void **state)
{
    (void)state;
    database_close(database_open(path, &error));
    assert_int_equal(inspect("", "PRAGMA user_version"), schema_version());
    assert_int_equal(inspect("PRAGMA user_version = 1000", "PRAGMA application_id"), SCHEMA_APPLICATION_ID);
    assert_refused_untouched("newer release");
    inspect("PRAGMA user_version = 6", "SELECT 1");
    assert_refused_untouched("no release had");
}

static void every_part_of_the_key_counts(void **state)
{
    (void)state;
    struct measurement_key key, others[12];
    struct database *database = open_with_key(&key);
    struct timing timing = example_timing(1, 1e-3);
    assert_true(database_save_timings(database, &key, &timing, 1, &error));
    for (int i = 0; i < 12; i++)
        others[i] = key;
    others[0].machine_id++;
    others[1].user_id++;
    others[2].fingerprint--;
    others[3].feature_version++;
    others[4].value_type = VALUE_F32;
    request_name_operation(&(struct request){.reproducible = true}, others[5].operation);
    others[6].threads++;
    others[7].ranks++;
    others[8].isas++;
    others[9].span.cache_domains++;
    others[10].span.numa_domains++;
    request_name_operation(&(struct request){.operation = {MULTIPLY_ROW_MAJOR, 8}}, others[11].operation);
    assert_string_equal(key.operation, "multiply");
    assert_string_equal(others[5].operation, "multiply/reproducible");
    for (int i = 0; i < 12; i++)
        assert_int_equal(count_timings(database, &others[i]), 0);
    assert_int_equal(count_timings(database, &key), 1);
    database_close(database);
}

static void only_the_latest_of_present_kernels_is_served(void **state)
{
    (void)state;
    struct measurement_key key;
    struct database *database = open_with_key(&key);
    struct timing saved[] = {example_timing(1, 1), example_timing(1, 2), example_timing(1, 3),
                             example_timing(2, 4)};
    saved[2].revision++;
    assert_true(database_save_timings(database, &key, saved, 4, &error));
    inspect("UPDATE measurements SET kernel = 'csr/retired' WHERE threads = 2", "SELECT 1");
    struct timing loaded[TIMINGS_MAX];
    int count = 0;
    assert_true(database_load_timings(database, &key, loaded, &count, &error));
    assert_int_equal(count, 1);
    assert_true(loaded[0].seconds == 2);
    database_close(database);
}

static void a_failed_save_stores_nothing(void **state)
{
    (void)state;
    struct measurement_key key;
    struct database *database = open_with_key(&key);
    struct timing timings[] = {example_timing(1, 1), example_timing(2, -1)};
    assert_false(database_save_timings(database, &key, timings, 2, &error));
    assert_non_null(strstr(error.message, "CHECK"));
    assert_int_equal(count_timings(database, &key), 0);
    assert_true(database_save_timings(database, &key, timings, 1, &error));
    database_close(database);
}

static void save_sample(struct database *database, const struct measurement_key *key, const char *origin,
                        int mark)
{
    json_t *sample = json_pack("[i]", mark);
    assert_true(database_save_sample(database, key, &(struct sample_origin){origin, 100}, sample, &error));
    json_decref(sample);
}

static void samples_are_bounded_and_come_newest_first(void **state)
{
    (void)state;
    struct measurement_key key;
    struct database *database = open_with_key(&key);
    assert_true(sql_execute(database->connection, "PRAGMA synchronous = OFF", &error));
    save_sample(database, &key, "report", -2);
    save_sample(database, &key, "report", -1); /* replaces that */
    key.feature_version++;
    save_sample(database, &key, "report", -3); /* stale */
    key.feature_version--;
    for (int i = 0; i < 110; i++, key.fingerprint--)
        save_sample(database, &key, "generated", i);

    char text[1024] = "", expected[1024] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_true(database_write_samples(database, key.machine_id + 1, key.feature_version, stream, &error));
    assert_true(database_write_samples(database, key.machine_id, key.feature_version, stream, &error));
    fclose(stream);
    for (int i = 109, used = 0; i >= 9; i--)
        used += snprintf(expected + used, sizeof expected - used, "[%d]\n", i > 9 ? i : -1);
    assert_string_equal(text, expected);
    database_close(database);
}

static void the_served_model_and_its_incumbent_outlast_newer_ones(void **state)
{
    (void)state;
    struct measurement_key key;
    struct database *database = open_with_key(&key);
    assert_true(sql_execute(database->connection, "PRAGMA synchronous = OFF", &error));
    json_t *stored = json_pack("{s:{}, s:f}", "summary", "exact", 0.1 + 0.2);
    int64_t version = 0;
    for (int i = 1; i <= 30; i++) {
        assert_true(database_add_model(database, key.machine_id, stored, i <= 3 ? i - 1 : 3, i <= 3, &version,
                                       &error));
        assert_int_equal(version, i);
    }
    assert_true(database_load_served(database, key.machine_id, &version, &error));
    assert_int_equal(version, 3);

    struct model_record records[MODELS_MAX];
    int count = 0;
    assert_true(database_list_models(database, key.machine_id, records, &count, &error));
    assert_int_equal(count, MODELS_MAX);
    for (int i = 0; i < count; i++) {
        assert_int_equal(records[i].version, i < NEWEST_MODELS_KEPT ? 30 - i : 3 - (i - NEWEST_MODELS_KEPT));
        json_decref(records[i].summary);
    }
    char *text = NULL;
    assert_true(database_load_model(database, key.machine_id, 1, &text, &error));
    assert_null(text);
    assert_true(database_load_model(database, key.machine_id, 2, &text, &error));
    json_t *loaded = json_loads(text, 0, NULL);
    assert_true(json_equal(loaded, stored));
    json_decref(loaded);
    json_decref(stored);
    free(text);
    database_close(database);
}

static void only_the_newest_jobs_are_kept(void **state)
{
    (void)state;
    struct measurement_key key;
    struct database *database = open_with_key(&key);
    assert_true(sql_execute(database->connection, "PRAGMA synchronous = OFF", &error));
    struct job job = {.machine_id = key.machine_id,
                      .settings = json_object(),
                      .results = json_object(),
                      .uploads = json_array(),
                      .warnings = json_array()},
               loaded;
    for (int i = 0; i <= JOBS_KEPT; i++) {
        job.id = 0;
        assert_true(database_save_job(database, &job, &error));
    }
    job.state = JOB_CANCELLED;
    assert_true(database_save_job(database, &job, &error));
    assert_true(database_load_job(database, key.machine_id, INT64_MAX, &loaded, &error));
    assert_int_equal(loaded.id, JOBS_KEPT + 1);
    assert_int_equal(loaded.state, JOB_CANCELLED);
    job_free(&loaded);
    job_free(&job);
    database_close(database);
    assert_int_equal(inspect("", "SELECT min(id) FROM jobs"), 2);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, create_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FOLDER(migration_keeps_data_and_is_all_or_nothing),
        IN_FOLDER(foreign_files_are_refused),
        IN_FOLDER(newer_and_unreleased_files_are_refused),
        IN_FOLDER(every_part_of_the_key_counts),
        IN_FOLDER(only_the_latest_of_present_kernels_is_served),
        IN_FOLDER(a_failed_save_stores_nothing),
        IN_FOLDER(samples_are_bounded_and_come_newest_first),
        IN_FOLDER(the_served_model_and_its_incumbent_outlast_newer_ones),
        IN_FOLDER(only_the_newest_jobs_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
