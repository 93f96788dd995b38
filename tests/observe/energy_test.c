/* The energy meter, on sysfs trees like those of real machines. */
#include "profiler/machine/counters/energy.h"
#include "tests/observe/system_tree.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct energy_meter meter;

static void assert_joules(double expected)
{
    struct quantity energy = energy_meter_read(&meter);
    assert_int_equal(energy.basis, BASIS_MEASURED);
    assert_float_equal(energy.value, expected, 1e-3);
}

static void assert_absent_and_close(const char *cause)
{
    struct quantity energy = energy_meter_read(&meter);
    energy_meter_close(&meter);
    assert_int_equal(energy.basis, BASIS_ABSENT);
    assert_non_null(strstr(energy.reason, cause));
}

static void no_source_is_absent(void **state)
{
    (void)state;
    tree_put("sys/class/hwmon/hwmon0/temp1_input", "40000\n");
    energy_meter_open(&meter);
    assert_absent_and_close("no energy counters");
}

/* Each zone uses another power of two, so the total tells which were added. */
static void put_two_sockets(double time)
{
    tree_put_zone("intel-rapl:0", "package-0", 1 * time);
    tree_put_zone("intel-rapl:1", "package-1-die-0", 2 * time);
    tree_put_zone("intel-rapl:0:2", "dram", 4 * time);
    tree_put_zone("intel-rapl:1:0", "dram", 8 * time);
    tree_put_zone("intel-rapl:0:0", "core", 16 * time);
    tree_put_zone("intel-rapl:0:1", "uncore", 32 * time);
    tree_put_zone("intel-rapl:2", "psys", 64 * time);
    tree_put_zone("intel-rapl-mmio:0", "package-0", 128 * time);
    tree_put("sys/class/hwmon/hwmon0/energy1_label", "Esocket0\n");
    tree_put("sys/class/hwmon/hwmon0/energy1_input", "%.0f\n", 256e6 * time);
}

static void nothing_is_counted_twice(void **state)
{
    (void)state;
    put_two_sockets(1);
    energy_meter_open(&meter);
    put_two_sockets(2);
    assert_joules(1 + 2 + 4 + 8);
    energy_meter_close(&meter);
}

static void counters_wrap_around_separately(void **state)
{
    (void)state;
    tree_put_zone("intel-rapl:0", "package-0", 990);
    tree_put_zone("intel-rapl:1", "package-1", 10);
    energy_meter_open(&meter);
    tree_put_zone("intel-rapl:0", "package-0", 5);
    tree_put_zone("intel-rapl:1", "package-1", 910);
    assert_joules(15 + 900);
    tree_put_zone("intel-rapl:1", "package-1", 810);
    assert_joules(15 + 1800);
    energy_meter_close(&meter);
}

static void the_platform_stands_in_for_packages(void **state)
{
    (void)state;
    tree_put_zone("intel-rapl:0", "psys", 1);
    tree_put_zone("intel-rapl:1", "dram", 1);
    energy_meter_open(&meter);
    tree_put_zone("intel-rapl:0", "psys", 8);
    tree_put_zone("intel-rapl:1", "dram", 3);
    assert_joules(7);
    energy_meter_close(&meter);
}

static void put_sensors(int joules)
{
    tree_put("sys/class/hwmon/hwmon3/energy1_label", "Ecore000\n");
    tree_put("sys/class/hwmon/hwmon3/energy1_input", "%d000000\n", joules);
    tree_put("sys/class/hwmon/hwmon3/energy2_label", "Esocket0\n");
    tree_put("sys/class/hwmon/hwmon3/energy2_input", "%d000000\n", 2 * joules);
    tree_put("sys/class/hwmon/hwmon3/energy3_label", "Esocket1\n");
    tree_put("sys/class/hwmon/hwmon3/energy3_input", "%d000000\n", 4 * joules);
    tree_put("sys/class/hwmon/hwmon4/energy1_label", "card\n");
    tree_put("sys/class/hwmon/hwmon4/energy1_input", "%d000000\n", 8 * joules);
}

static void hwmon_gives_sockets_until_it_is_reset(void **state)
{
    (void)state;
    tree_put_zone("intel-rapl:0", "package-0", 1);
    tree_put("sys/class/powercap/intel-rapl:0/energy_uj", "\n");
    put_sensors(5);
    energy_meter_open(&meter);
    put_sensors(6);
    assert_joules(2 + 4);
    put_sensors(1);
    assert_absent_and_close("reset");
}

static void one_forbidden_package_spoils_the_total(void **state)
{
    (void)state;
    tree_put_zone("intel-rapl:0", "package-0", 1);
    tree_put_zone("intel-rapl:1", "package-1", 1);
    chmod(tree_path("sys/class/powercap/intel-rapl:1/energy_uj"), 0);
    bool is_root = geteuid() == 0;
    if (is_root && seteuid(65534) != 0)
        skip();
    energy_meter_open(&meter);
    assert_true(!is_root || seteuid(0) == 0);
    tree_put_zone("intel-rapl:0", "package-0", 2);
    assert_absent_and_close("may not read");
}

static void a_counter_that_fails_or_stands_still_is_absent(void **state)
{
    (void)state;
    tree_put_zone("intel-rapl:0", "package-0", 1);
    energy_meter_open(&meter);
    assert_absent_and_close("did not advance");
    energy_meter_open(&meter);
    tree_put("sys/class/powercap/intel-rapl:0/energy_uj", "-1\n");
    assert_absent_and_close("could not be read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_TREE(no_source_is_absent),
        IN_TREE(nothing_is_counted_twice),
        IN_TREE(counters_wrap_around_separately),
        IN_TREE(the_platform_stands_in_for_packages),
        IN_TREE(hwmon_gives_sockets_until_it_is_reset),
        IN_TREE(one_forbidden_package_spoils_the_total),
        IN_TREE(a_counter_that_fails_or_stands_still_is_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
