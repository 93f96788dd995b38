/* What the database keeps of samples and runs, and what it drops. */
#include "store/database/sql.h"
#include "store/database/tables/load_samples.h"
#include "store/database/tables/observations.h"
#include "tests/observe/system_tree.h"

#include <math.h>
#include <stdlib.h>

static struct database *database;
static struct error error;

static int open_database(void **state)
{
    return tree_plant(state) == 0 && (database = database_open(tree_path("spmvd.db"), &error)) ? 0 : -1;
}

static int close_database(void **state)
{
    database_close(database);
    return tree_fell(state);
}

#define IN_DATABASE(test) cmocka_unit_test_setup_teardown(test, open_database, close_database)

enum { CPUS = 256, NODES = 8, BATCH = 300 };

static void save_samples(int64_t first_ms, struct load_retention retention)
{
    struct load_sample *samples[BATCH];
    for (int i = 0; i < BATCH; i++) {
        struct load_sample *sample = samples[i] = load_sample_new(CPUS, NODES);
        sample->time_ms = first_ms + i;
        sample->watts = (double)sample->time_ms / 2;
        sample->coarse_watts = NAN;
        sample->load_percent[CPUS - 1] = sample->time_ms % 100;
        sample->frequency_mhz[CPUS - 1] = 3000;
        sample->nodes[NODES - 1].used_bytes = sample->time_ms << 32;
    }
    assert_true(database_save_load(database, samples, BATCH, retention, &error));
    for (int i = 0; i < BATCH; i++)
        free(samples[i]);
}

struct span_seen {
    int64_t oldest, newest;
};

static bool check_sample(void *context, const struct load_sample *sample)
{
    struct span_seen *seen = context;
    assert_true(!seen->newest || sample->time_ms == seen->oldest - 1);
    *seen = (struct span_seen){sample->time_ms, seen->newest ? seen->newest : sample->time_ms};
    assert_true(sample->cpu_count == CPUS && sample->node_count == NODES);
    assert_true(sample->watts == (double)sample->time_ms / 2 && isnan(sample->coarse_watts));
    assert_int_equal(sample->load_percent[CPUS - 1], sample->time_ms % 100);
    assert_int_equal(sample->frequency_mhz[CPUS - 1], 3000);
    assert_int_equal(sample->nodes[NODES - 1].used_bytes, sample->time_ms << 32);
    return true;
}

static struct span_seen visit(int64_t after_ms, int64_t until_ms)
{
    struct span_seen seen = {0};
    assert_true(database_visit_load(database, after_ms, until_ms, check_sample, &seen, &error));
    return seen;
}

static void samples_last_for_their_retention(void **state)
{
    (void)state;
    save_samples(1, (struct load_retention){0, LOAD_SAMPLES_BYTES_MAX});
    assert_true(visit(10, 20).oldest == 11 && visit(10, 20).newest == 20);
    assert_true(database_save_load(database, NULL, 0, (struct load_retention){100, 0}, &error));
    assert_true(visit(0, INT64_MAX).oldest == 101 && visit(0, INT64_MAX).newest == BATCH);
}

static void a_clock_set_back_replaces_what_was_ahead(void **state)
{
    (void)state;
    struct load_retention all = {0, LOAD_SAMPLES_BYTES_MAX};
    save_samples(1, all);
    save_samples(9000, all);
    save_samples(201, all);
    assert_true(visit(0, INT64_MAX).oldest == 1 && visit(0, INT64_MAX).newest == 200 + BATCH);
}

static int64_t query(const char *text)
{
    int64_t value = 0;
    assert_true(sql_integer(sql_prepare(database->connection, text), &value, &error));
    return value;
}

static void a_large_machine_stays_within_its_bytes(void **state)
{
    (void)state;
    static const char used[] = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, "
                               "pragma_freelist_count, pragma_page_size";
    enum { BYTES = 1 << 20, BATCHES = 10 };
    int64_t empty_bytes = query(used);
    for (int i = 0; i < BATCHES; i++)
        save_samples(1 + i * BATCH, (struct load_retention){0, BYTES});
    assert_int_equal(visit(0, INT64_MAX).newest, BATCHES * BATCH);
    assert_in_range(query(used) - empty_bytes, BYTES / 2, BYTES + BYTES / 20);
}

static void a_user_makes_room_among_their_own_runs(void **state)
{
    (void)state;
    static struct observation run = {.command = "true"};
    assert_true(database_save_observation(database, 1, &run, &error));
    assert_true(database_save_observation(database, 2, &run, &error));
    assert_true(sql_execute(
        database->connection,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999) INSERT INTO "
        "observations "
        "SELECT NULL, 2, 0, 100, 0, '', '', '', '', '', 0, 0, 0, 0, 0, 0, 0, '{}', '[]', NULL FROM n",
        &error));
    assert_true(database_save_observation(database, 2, &run, &error));
    assert_int_equal(query("SELECT count(*) FROM observations WHERE user_id = 2"), OBSERVATIONS_KEPT);
    assert_int_equal(query("SELECT min(id) FROM observations WHERE user_id = 2"), 3);

    assert_true(sql_execute(database->connection, "UPDATE observations SET bytes = 1 << 20", &error));
    assert_true(database_save_observation(database, 2, &run, &error));
    assert_int_equal(query("SELECT count(*) FROM observations WHERE user_id = 2"), 16);
    assert_int_equal(query("SELECT max(id) FROM observations"), run.id);
    assert_int_equal(query("SELECT count(*) FROM observations WHERE user_id = 1"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_DATABASE(samples_last_for_their_retention),
        IN_DATABASE(a_clock_set_back_replaces_what_was_ahead),
        IN_DATABASE(a_large_machine_stays_within_its_bytes),
        IN_DATABASE(a_user_makes_room_among_their_own_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
