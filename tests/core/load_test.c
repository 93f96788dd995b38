/* When the node counts as busy. The spans are so long that what really runs meanwhile cannot matter. */
#include "profiler/core/host/load.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static bool is_busy(double others_cpus, int cpus)
{
    static const double seconds = 1e6;
    struct load_mark since = load_mark();
    since.seconds -= seconds;
    since.others_cpu_seconds -= others_cpus * seconds;
    return load_was_busy(since, cpus);
}

static void others_must_use_a_tenth_of_the_cpus_and_a_quarter_of_one(void **state)
{
    (void)state;
    assert_false(is_busy(0.24, 2));
    assert_true(is_busy(0.26, 2));
    assert_false(is_busy(6.3, 64));
    assert_true(is_busy(6.5, 64));
}

static void stolen_time_is_busy_and_waiting_for_a_disk_is_not(void **state)
{
    (void)state;
    char columns[] = " 1 2 4 8 16 32 64 128 256 512";
    struct cpu_ticks ticks = cpu_ticks_parse(columns);
    assert_int_equal(ticks.busy, 1 + 2 + 4 + 32 + 64 + 128);
    assert_int_equal(ticks.idle, 8 + 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(others_must_use_a_tenth_of_the_cpus_and_a_quarter_of_one),
        cmocka_unit_test(stolen_time_is_busy_and_waiting_for_a_disk_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
