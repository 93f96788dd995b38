/* Samples of imagined machines. */
#include "profiler/machine/monitor/sampler.h"
#include "tests/observe/system_tree.h"

#include <math.h>
#include <stdlib.h>

#define MEMINFO                                                                                              \
    "Node %d MemTotal: %d kB\nNode 0 MemFree: 100 kB\nNode 0 Active: 999 kB\nNode 0 Active(file): 20 kB\n"   \
    "Node 0 Inactive(file): 30 kB\nNode 0 KReclaimable: 999 kB\nNode 0 SReclaimable: 50 kB\n"

static struct sampler sampler;

static void each_cpu_and_node_has_its_own_figures(void **state)
{
    (void)state;
    tree_put("proc/stat", "cpu  9 9 9 9\ncpu0 10 0 0 10 0 0 0 0 0 0\ncpu1 1 1 1 1 9 1 1 1 0 0\n"
                          "cpu3 5 0 0 5\ncpu5 5 0 0 5\nintr 1 2 3\n");
    tree_put("sys/devices/system/cpu/cpu1/cpufreq/scaling_cur_freq", "2399800\n");
    tree_put("sys/devices/system/cpu/cpu2/cpufreq/scaling_cur_freq", "1000000\n");
    tree_put("sys/devices/system/node/node10/meminfo", MEMINFO, 10, 3000);
    tree_put("sys/devices/system/node/node2/meminfo", MEMINFO, 2, 1000);
    tree_put("sys/devices/system/node/node3/meminfo", "Node 3 MemTotal: 0 kB\n");
    sampler_open(&sampler, 100);
    /* CPU 0 runs a guest, 1 does a bit of all, 2 is offline, 3 idles, 4 has come online and 5 has gone. */
    tree_put("proc/stat", "cpu  9 9 9 9\ncpu0 85 0 0 35 0 0 0 0 75 0\ncpu1 11 11 11 21 29 11 11 11 0 0\n"
                          "cpu3 5 0 0 105\ncpu4 50 0 0 5\nintr 1 2 3\n");
    struct load_sample *sample = sampler_take(&sampler, 102, 5000);
    assert_true(sample->time_ms == 5000 && sample->seconds == 2);
    assert_int_equal(sample->cpu_count, 5);
    assert_memory_equal(sample->load_percent, ((uint8_t[]){75, 60, LOAD_UNKNOWN, 0, LOAD_UNKNOWN}), 5);
    assert_memory_equal(sample->frequency_mhz, ((uint16_t[]){0, 2400, 0, 0, 0}), 10);
    assert_int_equal(sample->node_count, 2);
    struct node_memory nodes[] = {{2, 819200, 1024000}, {10, 2867200, 3072000}};
    assert_memory_equal(sample->nodes, nodes, sizeof nodes);
    assert_true(!sampler.reasons[GAUGE_LOAD] && !sampler.reasons[GAUGE_FREQUENCY] &&
                !sampler.reasons[GAUGE_MEMORY]);
    free(sample);
    sampler_close(&sampler);
}

static void what_is_hidden_has_a_reason(void **state)
{
    (void)state;
    sampler_open(&sampler, 0);
    struct load_sample *sample = sampler_take(&sampler, 20, 1);
    assert_true(sample->cpu_count == 0 && sample->node_count == 0);
    assert_true(isnan(sample->watts) && isnan(sample->coarse_watts));
    for (int i = 0; i < GAUGE_COUNT; i++)
        assert_non_null(sampler.reasons[i]);
    free(sample);

    tree_put("proc/meminfo", "MemTotal: 10 kB\nMemFree: 6 kB\n");
    sample = sampler_take(&sampler, 21, 2);
    assert_true(sample->node_count == 1 && sample->nodes[0].used_bytes == 4096);
    free(sample);
    sampler_close(&sampler);
}

static void assert_power(double now, double watts, double coarse_watts)
{
    struct load_sample *sample = sampler_take(&sampler, now, 1);
    assert_true(isnan(watts) ? isnan(sample->watts) : fabs(sample->watts - watts) < 1e-6);
    assert_true(isnan(coarse_watts) ? isnan(sample->coarse_watts) : sample->coarse_watts == coarse_watts);
    free(sample);
}

static void coarse_power_hides_each_second(void **state)
{
    (void)state;
    double joules = 900;
    tree_put_zone("intel-rapl:0", "package-0", joules);
    sampler_open(&sampler, 0);
    for (int second = 1; second <= 25; second++) {
        joules += 30.75 + second;
        tree_put_zone("intel-rapl:0", "package-0", fmod(joules, 1000));
        assert_power(second, 30.75 + second, second < 10 ? NAN : second < 20 ? 36 : 46);
    }
    sampler_close(&sampler);
}

static void power_returns_after_a_failure(void **state)
{
    (void)state;
    tree_put_zone("intel-rapl:0", "package-0", 0);
    sampler_open(&sampler, 0);
    tree_put("sys/class/powercap/intel-rapl:0/energy_uj", "\n");
    assert_power(1, NAN, NAN);
    tree_put_zone("intel-rapl:0", "package-0", 500);
    assert_power(2, NAN, NAN);
    tree_put_zone("intel-rapl:0", "package-0", 540);
    assert_power(3, 40, NAN);
    sampler_close(&sampler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_TREE(each_cpu_and_node_has_its_own_figures),
        IN_TREE(what_is_hidden_has_a_reason),
        IN_TREE(coarse_power_hides_each_second),
        IN_TREE(power_returns_after_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
